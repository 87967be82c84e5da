"""Usage: file_manager.py PATH X Y. Shows a small window around that point, from which PATH can be dragged."""

import pathlib
import sys

import gi

gi.require_version("Gdk", "3.0")
gi.require_version("Gtk", "3.0")
from gi.repository import Gdk, Gtk

path, x, y = sys.argv[1:]
icon = Gtk.EventBox()
icon.drag_source_set(Gdk.ModifierType.BUTTON1_MASK, [], Gdk.DragAction.COPY)
icon.drag_source_add_uri_targets()
icon.connect("drag-data-get", lambda _icon, _drag, data, *_: data.set_uris([pathlib.Path(path).as_uri()]))
window = Gtk.Window(child=icon, default_width=100, default_height=100)
window.move(int(x) - 50, int(y) - 50)
window.connect("map-event", lambda *_: print("shown", flush=True))
window.show_all()
Gtk.main()
