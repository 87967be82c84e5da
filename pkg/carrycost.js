/* @ts-self-types="./carrycost.d.ts" */

/**
 * The sessions in some folders of a host. A file is looked into again only when it has changed.
 */
export class Catalogue {
    __destroy_into_raw() {
        const ptr = this.__wbg_ptr;
        this.__wbg_ptr = 0;
        CatalogueFinalization.unregister(this);
        return ptr;
    }
    free() {
        const ptr = this.__destroy_into_raw();
        wasm.__wbg_catalogue_free(ptr, 0);
    }
    /**
     * The paths of the files that are a second copy of a session, which `sessions` leaves out.
     * @returns {string[]}
     */
    copies() {
        const ret = wasm.catalogue_copies(this.__wbg_ptr);
        var v1 = getArrayJsValueFromWasm0(ret[0], ret[1]);
        wasm.__wbindgen_free(ret[0], ret[1] * 4, 4);
        return v1;
    }
    /**
     * The sessions that were at work in the hour before `nowMs`, and are not known to have ended.
     * @param {number} nowMs
     * @returns {string[]}
     */
    live(nowMs) {
        const ret = wasm.catalogue_live(this.__wbg_ptr, nowMs);
        if (ret[3]) {
            throw takeFromExternrefTable0(ret[2]);
        }
        var v1 = getArrayJsValueFromWasm0(ret[0], ret[1]);
        wasm.__wbindgen_free(ret[0], ret[1] * 4, 4);
        return v1;
    }
    /**
     * Finds the sessions in and below `folders`, or else in the agents' own and those that the settings list.
     * @param {Host} host
     * @param {string[]} [folders]
     */
    constructor(host, folders) {
        const ret = wasm.catalogue_new(host, isLikeNone(folders) ? 0 : addToExternrefTable0(folders));
        if (ret[2]) {
            throw takeFromExternrefTable0(ret[1]);
        }
        this.__wbg_ptr = ret[0];
        CatalogueFinalization.register(this, this.__wbg_ptr, this);
        return this;
    }
    /**
     * The path of the transcript of the session with exactly this id.
     * @param {string} id
     * @returns {string | undefined}
     */
    pathOf(id) {
        const ret = wasm.catalogue_pathOf(this.__wbg_ptr, id);
        if (ret[3]) {
            throw takeFromExternrefTable0(ret[2]);
        }
        let v1;
        if (ret[0] !== 0) {
            v1 = getStringFromWasm0(ret[0], ret[1]);
            wasm.__wbindgen_free(ret[0], ret[1] * 1, 1);
        }
        return v1;
    }
    /**
     * The paths of the sessions that are nobody's child, the latest at work first.
     * @returns {string[]}
     */
    sessions() {
        const ret = wasm.catalogue_sessions(this.__wbg_ptr);
        var v1 = getArrayJsValueFromWasm0(ret[0], ret[1]);
        wasm.__wbindgen_free(ret[0], ret[1] * 4, 4);
        return v1;
    }
    /**
     * Looks again at a file or folder that has changed. One that has nothing to do with its folders is passed over.
     * @param {string} changed
     */
    update(changed) {
        const ret = wasm.catalogue_update(this.__wbg_ptr, changed);
        if (ret[1]) {
            throw takeFromExternrefTable0(ret[0]);
        }
    }
}
if (Symbol.dispose) Catalogue.prototype[Symbol.dispose] = Catalogue.prototype.free;

/**
 * Tells which sessions of a catalogue have to be read again.
 */
export class Changes {
    __destroy_into_raw() {
        const ptr = this.__wbg_ptr;
        this.__wbg_ptr = 0;
        ChangesFinalization.unregister(this);
        return ptr;
    }
    free() {
        const ptr = this.__destroy_into_raw();
        wasm.__wbg_changes_free(ptr, 0);
    }
    /**
     * Notes how the catalogue's files stand now.
     * @param {Catalogue} catalogue
     */
    constructor(catalogue) {
        _assertClass(catalogue, Catalogue);
        const ret = wasm.changes_new(catalogue.__wbg_ptr);
        this.__wbg_ptr = ret;
        ChangesFinalization.register(this, this.__wbg_ptr, this);
        return this;
    }
    /**
     * The paths of the sessions that are new or have changed since the last time, also by a subagent or a child.
     * @param {Catalogue} catalogue
     * @returns {string[]}
     */
    take(catalogue) {
        _assertClass(catalogue, Catalogue);
        const ret = wasm.changes_take(this.__wbg_ptr, catalogue.__wbg_ptr);
        var v1 = getArrayJsValueFromWasm0(ret[0], ret[1]);
        wasm.__wbindgen_free(ret[0], ret[1] * 4, 4);
        return v1;
    }
}
if (Symbol.dispose) Changes.prototype[Symbol.dispose] = Changes.prototype.free;

/**
 * One session, kept in step with its files: its transcript, its children's, and its ignore rules and overrides.
 */
export class Follower {
    __destroy_into_raw() {
        const ptr = this.__wbg_ptr;
        this.__wbg_ptr = 0;
        FollowerFinalization.unregister(this);
        return ptr;
    }
    free() {
        const ptr = this.__destroy_into_raw();
        wasm.__wbg_follower_free(ptr, 0);
    }
    /**
     * The paths of the children's files, whose spend is part of the session's.
     * @returns {string[]}
     */
    children() {
        const ret = wasm.follower_children(this.__wbg_ptr);
        var v1 = getArrayJsValueFromWasm0(ret[0], ret[1]);
        wasm.__wbindgen_free(ret[0], ret[1] * 4, 4);
        return v1;
    }
    /**
     * The checkout's overrides file as it is now, with these files included or excluded. A folder ends in `/`.
     * Hold a claim in `Places.overridesClaims` from before this call until you have written it.
     * @param {string[]} paths
     * @param {boolean} included
     * @returns {StoredFile}
     */
    choose(paths, included) {
        const ret = wasm.follower_choose(this.__wbg_ptr, paths, included);
        if (ret[2]) {
            throw takeFromExternrefTable0(ret[1]);
        }
        return takeFromExternrefTable0(ret[0]);
    }
    /**
     * A handoff made of the last requests, open to-dos and latest files; null if there are none.
     * @returns {HandoffRequest | null}
     */
    draft() {
        const ret = wasm.follower_draft(this.__wbg_ptr);
        if (ret[2]) {
            throw takeFromExternrefTable0(ret[1]);
        }
        return takeFromExternrefTable0(ret[0]);
    }
    /**
     * A follower of the transcript at `path` that has read nothing yet. Throws on a bad setting.
     * @param {Host} host
     * @param {string} path
     * @param {Settings} [settings]
     */
    constructor(host, path, settings) {
        const ret = wasm.follower_new(host, path, isLikeNone(settings) ? 0 : addToExternrefTable0(settings));
        if (ret[2]) {
            throw takeFromExternrefTable0(ret[1]);
        }
        this.__wbg_ptr = ret[0];
        FollowerFinalization.register(this, this.__wbg_ptr, this);
        return this;
    }
    /**
     * The gate or backstop alert on show, in words, with the advice.
     * @returns {string | null}
     */
    notice() {
        const ret = wasm.follower_notice(this.__wbg_ptr);
        return ret;
    }
    /**
     * Why the overrides could not be used.
     * @returns {string | null}
     */
    problem() {
        const ret = wasm.follower_problem(this.__wbg_ptr);
        return ret;
    }
    /**
     * Reads what is new, and tells whether anything was. Relatives are looked for in `catalogue`, and `onBytes`
     * hears how many more bytes of the transcript were read. Throws if a file cannot be read.
     * @param {Catalogue} catalogue
     * @param {(count: number) => void} [onBytes]
     * @returns {boolean}
     */
    refresh(catalogue, onBytes) {
        _assertClass(catalogue, Catalogue);
        const ret = wasm.follower_refresh(this.__wbg_ptr, catalogue.__wbg_ptr, isLikeNone(onBytes) ? 0 : addToExternrefTable0(onBytes));
        if (ret[2]) {
            throw takeFromExternrefTable0(ret[1]);
        }
        return ret[0] !== 0;
    }
    /**
     * The status, history and buckets together, with the autopilot's receipts.
     * @returns {Report}
     */
    report() {
        const ret = wasm.follower_report(this.__wbg_ptr);
        if (ret[2]) {
            throw takeFromExternrefTable0(ret[1]);
        }
        return takeFromExternrefTable0(ret[0]);
    }
    /**
     * The present reading and the totals.
     * @returns {Status}
     */
    status() {
        const ret = wasm.follower_status(this.__wbg_ptr);
        if (ret[2]) {
            throw takeFromExternrefTable0(ret[1]);
        }
        return takeFromExternrefTable0(ret[0]);
    }
    /**
     * The words, with whether the session is running, idle or over at `nowMs`. One that is not running gets no advice.
     * @param {Catalogue} catalogue
     * @param {number} nowMs
     * @returns {SessionWords}
     */
    wordsAt(catalogue, nowMs) {
        _assertClass(catalogue, Catalogue);
        const ret = wasm.follower_wordsAt(this.__wbg_ptr, catalogue.__wbg_ptr, nowMs);
        if (ret[2]) {
            throw takeFromExternrefTable0(ret[1]);
        }
        return takeFromExternrefTable0(ret[0]);
    }
    /**
     * The session's name, origin and cost in words, with what the autopilot or a handoff under way says in place of the advice.
     * @param {Catalogue} catalogue
     * @returns {SessionWords}
     */
    words(catalogue) {
        _assertClass(catalogue, Catalogue);
        const ret = wasm.follower_words(this.__wbg_ptr, catalogue.__wbg_ptr);
        if (ret[2]) {
            throw takeFromExternrefTable0(ret[1]);
        }
        return takeFromExternrefTable0(ret[0]);
    }
}
if (Symbol.dispose) Follower.prototype[Symbol.dispose] = Follower.prototype.free;

/**
 * One task's record. Store `text()` after each change.
 */
export class Progress {
    static __wrap(ptr) {
        const obj = Object.create(Progress.prototype);
        obj.__wbg_ptr = ptr;
        ProgressFinalization.register(obj, obj.__wbg_ptr, obj);
        return obj;
    }
    __destroy_into_raw() {
        const ptr = this.__wbg_ptr;
        this.__wbg_ptr = 0;
        ProgressFinalization.unregister(this);
        return ptr;
    }
    free() {
        const ptr = this.__destroy_into_raw();
        wasm.__wbg_progress_free(ptr, 0);
    }
    /**
     * Closes the task. `store` saves the text and returns what it then reads back. It is called once more
     * if that differs, or if it throws an error whose `transient` is true.
     * @param {(text: string) => string} store
     * @returns {Ending}
     */
    close(store) {
        const ret = wasm.progress_close(this.__wbg_ptr, store);
        if (ret[2]) {
            throw takeFromExternrefTable0(ret[1]);
        }
        return takeFromExternrefTable0(ret[0]);
    }
    /**
     * Reads a stored record. Throws with the line that is damaged.
     * @param {string} text
     */
    constructor(text) {
        const ret = wasm.progress_new(text);
        if (ret[2]) {
            throw takeFromExternrefTable0(ret[1]);
        }
        this.__wbg_ptr = ret[0];
        ProgressFinalization.register(this, this.__wbg_ptr, this);
        return this;
    }
    /**
     * What the coordinator should do now.
     * @returns {NextStep[]}
     */
    next() {
        const ret = wasm.progress_next(this.__wbg_ptr);
        if (ret[2]) {
            throw takeFromExternrefTable0(ret[1]);
        }
        return takeFromExternrefTable0(ret[0]);
    }
    /**
     * Starts a task from its `name`, its outcome as `text`, its `root`, and any `scope` and `anchor`.
     * @param {Entry} opening
     * @returns {Progress}
     */
    static open(opening) {
        const ret = wasm.progress_open(opening);
        if (ret[2]) {
            throw takeFromExternrefTable0(ret[1]);
        }
        return Progress.__wrap(ret[0]);
    }
    /**
     * What the evidence supports now.
     * @returns {Readiness}
     */
    readiness() {
        let deferred1_0;
        let deferred1_1;
        try {
            const ret = wasm.progress_readiness(this.__wbg_ptr);
            deferred1_0 = ret[0];
            deferred1_1 = ret[1];
            return getStringFromWasm0(ret[0], ret[1]);
        } finally {
            wasm.__wbindgen_free(deferred1_0, deferred1_1, 1);
        }
    }
    /**
     * Adds evidence. Throws, and changes nothing, if it breaks a rule or holds what is private.
     * @param {Entry} entry
     */
    record(entry) {
        const ret = wasm.progress_record(this.__wbg_ptr, entry);
        if (ret[1]) {
            throw takeFromExternrefTable0(ret[0]);
        }
    }
    /**
     * The text to store.
     * @returns {string}
     */
    text() {
        let deferred1_0;
        let deferred1_1;
        try {
            const ret = wasm.progress_text(this.__wbg_ptr);
            deferred1_0 = ret[0];
            deferred1_1 = ret[1];
            return getStringFromWasm0(ret[0], ret[1]);
        } finally {
            wasm.__wbindgen_free(deferred1_0, deferred1_1, 1);
        }
    }
    /**
     * The update that is due, now noted as sent; null if nothing changed for the user.
     * @param {boolean | null} [detail]
     * @returns {Update | null}
     */
    update(detail) {
        const ret = wasm.progress_update(this.__wbg_ptr, isLikeNone(detail) ? 0xFFFFFF : detail ? 1 : 0);
        if (ret[2]) {
            throw takeFromExternrefTable0(ret[1]);
        }
        return takeFromExternrefTable0(ret[0]);
    }
}
if (Symbol.dispose) Progress.prototype[Symbol.dispose] = Progress.prototype.free;

/**
 * One transcript, with its subagents' files, read so far.
 */
export class Session {
    __destroy_into_raw() {
        const ptr = this.__wbg_ptr;
        this.__wbg_ptr = 0;
        SessionFinalization.unregister(this);
        return ptr;
    }
    free() {
        const ptr = this.__destroy_into_raw();
        wasm.__wbg_session_free(ptr, 0);
    }
    /**
     * What the context holds, largest first.
     * @returns {Buckets}
     */
    buckets() {
        const ret = wasm.session_buckets(this.__wbg_ptr);
        if (ret[2]) {
            throw takeFromExternrefTable0(ret[1]);
        }
        return takeFromExternrefTable0(ret[0]);
    }
    /**
     * The project's overrides file with these files included or excluded. A new session will follow it.
     * @param {string[]} paths
     * @param {boolean} included
     * @returns {StoredFile}
     */
    choose(paths, included) {
        const ret = wasm.session_choose(this.__wbg_ptr, paths, included);
        if (ret[2]) {
            throw takeFromExternrefTable0(ret[1]);
        }
        return takeFromExternrefTable0(ret[0]);
    }
    /**
     * A handoff made of the last requests, open to-dos and latest files; null if there are none.
     * @returns {HandoffRequest | null}
     */
    draft() {
        const ret = wasm.session_draft(this.__wbg_ptr);
        if (ret[2]) {
            throw takeFromExternrefTable0(ret[1]);
        }
        return takeFromExternrefTable0(ret[0]);
    }
    /**
     * The reading after each main-thread call.
     * @returns {History}
     */
    history() {
        const ret = wasm.session_history(this.__wbg_ptr);
        if (ret[2]) {
            throw takeFromExternrefTable0(ret[1]);
        }
        return takeFromExternrefTable0(ret[0]);
    }
    /**
     * An empty session, which follows the ignore rules and overrides on `disk` if given one.
     * Throws on a setting that is unknown or out of range.
     * @param {Settings} [settings]
     * @param {Disk} [disk]
     */
    constructor(settings, disk) {
        const ret = wasm.session_new(isLikeNone(settings) ? 0 : addToExternrefTable0(settings), isLikeNone(disk) ? 0 : addToExternrefTable0(disk));
        if (ret[2]) {
            throw takeFromExternrefTable0(ret[1]);
        }
        this.__wbg_ptr = ret[0];
        SessionFinalization.register(this, this.__wbg_ptr, this);
        return this;
    }
    /**
     * The gate or backstop alert on show, in words, with the advice.
     * @returns {string | null}
     */
    notice() {
        const ret = wasm.session_notice(this.__wbg_ptr);
        return ret;
    }
    /**
     * The position and geometry with other files carried over, or another `cRatio`; null while the status
     * is not reliable. The session stays as it is.
     * @param {Selection} selection
     * @returns {Preview | null}
     */
    preview(selection) {
        const ret = wasm.session_preview(this.__wbg_ptr, selection);
        if (ret[2]) {
            throw takeFromExternrefTable0(ret[1]);
        }
        return takeFromExternrefTable0(ret[0]);
    }
    /**
     * Why the overrides on the disk could not be used.
     * @returns {string | null}
     */
    problem() {
        const ret = wasm.session_problem(this.__wbg_ptr);
        return ret;
    }
    /**
     * Reads the next bytes of the subagent file called `name`.
     * @param {string} name
     * @param {Uint8Array} bytes
     */
    pushSubagent(name, bytes) {
        const ret = wasm.session_pushSubagent(this.__wbg_ptr, name, bytes);
        if (ret[1]) {
            throw takeFromExternrefTable0(ret[0]);
        }
    }
    /**
     * Reads the next bytes of the transcript. A chunk may end anywhere.
     * @param {Uint8Array} bytes
     */
    push(bytes) {
        const ret = wasm.session_push(this.__wbg_ptr, bytes);
        if (ret[1]) {
            throw takeFromExternrefTable0(ret[0]);
        }
    }
    /**
     * The status, history and buckets together.
     * @returns {Report}
     */
    report() {
        const ret = wasm.session_report(this.__wbg_ptr);
        if (ret[2]) {
            throw takeFromExternrefTable0(ret[1]);
        }
        return takeFromExternrefTable0(ret[0]);
    }
    /**
     * The present reading and the totals.
     * @returns {Status}
     */
    status() {
        const ret = wasm.session_status(this.__wbg_ptr);
        if (ret[2]) {
            throw takeFromExternrefTable0(ret[1]);
        }
        return takeFromExternrefTable0(ret[0]);
    }
    /**
     * The statusline, without colour, in `style` or else that of the settings.
     * @param {Style} [style]
     * @returns {string}
     */
    statusline(style) {
        let deferred2_0;
        let deferred2_1;
        try {
            const ret = wasm.session_statusline(this.__wbg_ptr, isLikeNone(style) ? 0 : addToExternrefTable0(style));
            var ptr1 = ret[0];
            var len1 = ret[1];
            if (ret[3]) {
                ptr1 = 0; len1 = 0;
                throw takeFromExternrefTable0(ret[2]);
            }
            deferred2_0 = ptr1;
            deferred2_1 = len1;
            return getStringFromWasm0(ptr1, len1);
        } finally {
            wasm.__wbindgen_free(deferred2_0, deferred2_1, 1);
        }
    }
    /**
     * The session's name, origin and cost, in words.
     * @returns {SessionWords}
     */
    words() {
        const ret = wasm.session_words(this.__wbg_ptr);
        if (ret[2]) {
            throw takeFromExternrefTable0(ret[1]);
        }
        return takeFromExternrefTable0(ret[0]);
    }
}
if (Symbol.dispose) Session.prototype[Symbol.dispose] = Session.prototype.free;

/**
 * The calls of many sessions, each counted once, to sum as `carrycost usage` does, or to audit.
 */
export class Usage {
    __destroy_into_raw() {
        const ptr = this.__wbg_ptr;
        this.__wbg_ptr = 0;
        UsageFinalization.unregister(this);
        return ptr;
    }
    free() {
        const ptr = this.__destroy_into_raw();
        wasm.__wbg_usage_free(ptr, 0);
    }
    /**
     * Reads every session of the catalogue, and returns a message for each file that could not be read.
     * @param {Catalogue} catalogue
     * @returns {string[]}
     */
    addAll(catalogue) {
        _assertClass(catalogue, Catalogue);
        const ret = wasm.usage_addAll(this.__wbg_ptr, catalogue.__wbg_ptr);
        var v1 = getArrayJsValueFromWasm0(ret[0], ret[1]);
        wasm.__wbindgen_free(ret[0], ret[1] * 4, 4);
        return v1;
    }
    /**
     * Reads one transcript with its children, or a child with its parent; null if it is none. It may be read again after it has grown.
     * `onBytes` hears how many more of its bytes were read. Throws if a file cannot be read, or is a run's saved output.
     * @param {Catalogue} catalogue
     * @param {string} path
     * @param {(count: number) => void} [onBytes]
     * @returns {AddedSession | null}
     */
    addSession(catalogue, path, onBytes) {
        _assertClass(catalogue, Catalogue);
        const ret = wasm.usage_addSession(this.__wbg_ptr, catalogue.__wbg_ptr, path, isLikeNone(onBytes) ? 0 : addToExternrefTable0(onBytes));
        if (ret[2]) {
            throw takeFromExternrefTable0(ret[1]);
        }
        return takeFromExternrefTable0(ret[0]);
    }
    /**
     * Takes in one whole file, a session's or a subagent's, and tells whether it is a transcript.
     * @param {Uint8Array} bytes
     * @returns {boolean}
     */
    add(bytes) {
        const ret = wasm.usage_add(this.__wbg_ptr, bytes);
        if (ret[2]) {
            throw takeFromExternrefTable0(ret[1]);
        }
        return ret[0] !== 0;
    }
    /**
     * Where the money went, what changed and what to change, as `carrycost audit` tells it. The arguments are those of `report`,
     * whose `by` and `cards` do not matter here.
     * @param {UsageQuery} query
     * @param {number} nowMs
     * @param {(atMs: number) => number} [offsetAt]
     * @returns {Audit}
     */
    audit(query, nowMs, offsetAt) {
        const val1 = +nowMs;
        const ret = wasm.usage_audit(this.__wbg_ptr, query, val1, isLikeNone(offsetAt) ? 0 : addToExternrefTable0(offsetAt));
        if (ret[2]) {
            throw takeFromExternrefTable0(ret[1]);
        }
        return takeFromExternrefTable0(ret[0]);
    }
    /**
     * No calls yet. Throws on a bad setting.
     * @param {Settings} [settings]
     */
    constructor(settings) {
        const ret = wasm.usage_new(isLikeNone(settings) ? 0 : addToExternrefTable0(settings));
        if (ret[2]) {
            throw takeFromExternrefTable0(ret[1]);
        }
        this.__wbg_ptr = ret[0];
        UsageFinalization.register(this, this.__wbg_ptr, this);
        return this;
    }
    /**
     * The spend over time, the audit, the quota, the budgets and a row for each session. The zone is as for `report`.
     * @param {OverviewQuery} query
     * @param {number} nowMs
     * @param {(atMs: number) => number} [offsetAt]
     * @returns {Overview}
     */
    overview(query, nowMs, offsetAt) {
        const val1 = +nowMs;
        const ret = wasm.usage_overview(this.__wbg_ptr, query, val1, isLikeNone(offsetAt) ? 0 : addToExternrefTable0(offsetAt));
        if (ret[2]) {
            throw takeFromExternrefTable0(ret[1]);
        }
        return takeFromExternrefTable0(ret[0]);
    }
    /**
     * The path of the transcript of the session with this id, or else that of a child of it.
     * @param {string} id
     * @returns {string | undefined}
     */
    pathOf(id) {
        const ret = wasm.usage_pathOf(this.__wbg_ptr, id);
        if (ret[3]) {
            throw takeFromExternrefTable0(ret[2]);
        }
        let v1;
        if (ret[0] !== 0) {
            v1 = getStringFromWasm0(ret[0], ret[1]);
            wasm.__wbindgen_free(ret[0], ret[1] * 1, 1);
        }
        return v1;
    }
    /**
     * Takes out the calls of the session with this id.
     * @param {string} id
     */
    remove(id) {
        const ret = wasm.usage_remove(this.__wbg_ptr, id);
        if (ret[1]) {
            throw takeFromExternrefTable0(ret[0]);
        }
    }
    /**
     * The sums. Days are local, unless `offsetAt` tells how many minutes a zone is ahead of UTC at a moment.
     * Throws on a date that is unknown or could be read two ways.
     * @param {UsageQuery} query
     * @param {number} nowMs
     * @param {(atMs: number) => number} [offsetAt]
     * @returns {UsageReport}
     */
    report(query, nowMs, offsetAt) {
        const val1 = +nowMs;
        const ret = wasm.usage_report(this.__wbg_ptr, query, val1, isLikeNone(offsetAt) ? 0 : addToExternrefTable0(offsetAt));
        if (ret[2]) {
            throw takeFromExternrefTable0(ret[1]);
        }
        return takeFromExternrefTable0(ret[0]);
    }
    /**
     * Prices the same calls by other settings from now on. Throws on a bad setting.
     * @param {Settings} settings
     */
    reprice(settings) {
        const ret = wasm.usage_reprice(this.__wbg_ptr, settings);
        if (ret[1]) {
            throw takeFromExternrefTable0(ret[0]);
        }
    }
}
if (Symbol.dispose) Usage.prototype[Symbol.dispose] = Usage.prototype.free;

/**
 * Chooses the session to show for some open folders. It moves on to a successor, or once its own session is
 * idle or over, to the only one that runs. Time alone can move it, so ask again every few seconds.
 */
export class Watch {
    __destroy_into_raw() {
        const ptr = this.__wbg_ptr;
        this.__wbg_ptr = 0;
        WatchFinalization.unregister(this);
        return ptr;
    }
    free() {
        const ptr = this.__destroy_into_raw();
        wasm.__wbg_watch_free(ptr, 0);
    }
    /**
     * A watch over the sessions in and below `folders`, and in any worktree of their repositories.
     * @param {Host} host
     * @param {string[]} folders
     */
    constructor(host, folders) {
        const ret = wasm.watch_new(host, folders);
        if (ret[2]) {
            throw takeFromExternrefTable0(ret[1]);
        }
        this.__wbg_ptr = ret[0];
        WatchFinalization.register(this, this.__wbg_ptr, this);
        return this;
    }
    /**
     * The live sessions that are not shown, to offer in place of the one that is.
     * @param {Catalogue} catalogue
     * @param {number} nowMs
     * @returns {string[]}
     */
    others(catalogue, nowMs) {
        _assertClass(catalogue, Catalogue);
        const ret = wasm.watch_others(this.__wbg_ptr, catalogue.__wbg_ptr, nowMs);
        if (ret[3]) {
            throw takeFromExternrefTable0(ret[2]);
        }
        var v1 = getArrayJsValueFromWasm0(ret[0], ret[1]);
        wasm.__wbindgen_free(ret[0], ret[1] * 4, 4);
        return v1;
    }
    /**
     * The paths of the folders' sessions, the best to show first. None is a child.
     * @param {Catalogue} catalogue
     * @returns {string[]}
     */
    sessions(catalogue) {
        _assertClass(catalogue, Catalogue);
        const ret = wasm.watch_sessions(this.__wbg_ptr, catalogue.__wbg_ptr);
        var v1 = getArrayJsValueFromWasm0(ret[0], ret[1]);
        wasm.__wbindgen_free(ret[0], ret[1] * 4, 4);
        return v1;
    }
    /**
     * The path of the session to show now, even if its file has gone; null until there has been one.
     * @param {Catalogue} catalogue
     * @param {number} nowMs
     * @returns {string | null}
     */
    update(catalogue, nowMs) {
        _assertClass(catalogue, Catalogue);
        const ret = wasm.watch_update(this.__wbg_ptr, catalogue.__wbg_ptr, nowMs);
        if (ret[2]) {
            throw takeFromExternrefTable0(ret[1]);
        }
        return takeFromExternrefTable0(ret[0]);
    }
}
if (Symbol.dispose) Watch.prototype[Symbol.dispose] = Watch.prototype.free;

/**
 * The report with one more row. Throws if the row would break a rule.
 * @param {string} report
 * @param {ResolvedStep} step
 * @returns {string}
 */
export function addStep(report, step) {
    let deferred3_0;
    let deferred3_1;
    try {
        const ptr0 = passStringToWasm0(report, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
        const len0 = WASM_VECTOR_LEN;
        const ret = wasm.addStep(ptr0, len0, step);
        var ptr2 = ret[0];
        var len2 = ret[1];
        if (ret[3]) {
            ptr2 = 0; len2 = 0;
            throw takeFromExternrefTable0(ret[2]);
        }
        deferred3_0 = ptr2;
        deferred3_1 = len2;
        return getStringFromWasm0(ptr2, len2);
    } finally {
        wasm.__wbindgen_free(deferred3_0, deferred3_1, 1);
    }
}

/**
 * The advice if the session stood at another position, such as one from `preview`.
 * @param {Status} status
 * @param {Position} position
 * @returns {Advice}
 */
export function adviseAt(status, position) {
    const ret = wasm.adviseAt(status, position);
    if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
    }
    return takeFromExternrefTable0(ret[0]);
}

/**
 * The context that each call would have had under the advice; null in a segment with an unknown price.
 * @param {History} history
 * @param {Tuning} [tuning]
 * @returns {(number | null)[]}
 */
export function advisedContexts(history, tuning) {
    const ret = wasm.advisedContexts(history, isLikeNone(tuning) ? 0 : addToExternrefTable0(tuning));
    if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
    }
    return takeFromExternrefTable0(ret[0]);
}

/**
 * The product's name for a status's `agent`; empty for null.
 * @param {Agent | null} agent
 * @returns {string}
 */
export function agentName(agent) {
    let deferred1_0;
    let deferred1_1;
    try {
        const ret = wasm.agentName(agent);
        deferred1_0 = ret[0];
        deferred1_1 = ret[1];
        return getStringFromWasm0(ret[0], ret[1]);
    } finally {
        wasm.__wbindgen_free(deferred1_0, deferred1_1, 1);
    }
}

/**
 * The names of the agents that can be read here as in a sentence, with `conjunction` before the last.
 * @param {string} conjunction
 * @returns {string}
 */
export function agentNames(conjunction) {
    let deferred2_0;
    let deferred2_1;
    try {
        const ret = wasm.agentNames(conjunction);
        var ptr1 = ret[0];
        var len1 = ret[1];
        if (ret[3]) {
            ptr1 = 0; len1 = 0;
            throw takeFromExternrefTable0(ret[2]);
        }
        deferred2_0 = ptr1;
        deferred2_1 = len1;
        return getStringFromWasm0(ptr1, len1);
    } finally {
        wasm.__wbindgen_free(deferred2_0, deferred2_1, 1);
    }
}

/**
 * What each restart policy would have cost on these sessions, in a simulation that holds the work constant.
 * `tuning` is that of a status's advice.
 * @param {History[]} histories
 * @param {Tuning} [tuning]
 * @returns {Backtest}
 */
export function backtest(histories, tuning) {
    const ret = wasm.backtest(histories, isLikeNone(tuning) ? 0 : addToExternrefTable0(tuning));
    if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
    }
    return takeFromExternrefTable0(ret[0]);
}

/**
 * What the user's own settings tell of the binary. A project's settings are not read.
 * @param {Host} host
 * @returns {Binary}
 */
export function binaryOn(host) {
    const ret = wasm.binaryOn(host);
    if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
    }
    return takeFromExternrefTable0(ret[0]);
}

/**
 * The rules that a step report breaks, and the figures that follow from its rows.
 * @param {string} text
 * @returns {Check}
 */
export function checkReport(text) {
    const ret = wasm.checkReport(text);
    if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
    }
    return takeFromExternrefTable0(ret[0]);
}

/**
 * The cost curve that a position lies on. Throws unless its four numbers are positive.
 * @param {Position} position
 * @returns {Curve}
 */
export function curve(position) {
    const ret = wasm.curve(position);
    if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
    }
    return takeFromExternrefTable0(ret[0]);
}

/**
 * Says which agents cannot be read here, and what to use for them.
 * @returns {string}
 */
export function databaseNote() {
    let deferred1_0;
    let deferred1_1;
    try {
        const ret = wasm.databaseNote();
        deferred1_0 = ret[0];
        deferred1_1 = ret[1];
        return getStringFromWasm0(ret[0], ret[1]);
    } finally {
        wasm.__wbindgen_free(deferred1_0, deferred1_1, 1);
    }
}

/**
 * A generated Claude Code transcript that ends at `endMs`, in Unix milliseconds.
 * @param {number} endMs
 * @returns {string}
 */
export function demo(endMs) {
    let deferred2_0;
    let deferred2_1;
    try {
        const ret = wasm.demo(endMs);
        var ptr1 = ret[0];
        var len1 = ret[1];
        if (ret[3]) {
            ptr1 = 0; len1 = 0;
            throw takeFromExternrefTable0(ret[2]);
        }
        deferred2_0 = ptr1;
        deferred2_1 = len1;
        return getStringFromWasm0(ptr1, len1);
    } finally {
        wasm.__wbindgen_free(deferred2_0, deferred2_1, 1);
    }
}

/**
 * A month of generated Claude Code and Codex transcripts, of which the last is [`demo`]'s.
 * @param {number} endMs
 * @returns {Generated[]}
 */
export function demoMonth(endMs) {
    const ret = wasm.demoMonth(endMs);
    if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
    }
    return takeFromExternrefTable0(ret[0]);
}

/**
 * The rules that `text` breaks if it is meant as a step report; none for other text, such as a test plan.
 * @param {string} text
 * @returns {Violation[]}
 */
export function errorsIfReport(text) {
    const ret = wasm.errorsIfReport(text);
    if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
    }
    return takeFromExternrefTable0(ret[0]);
}

/**
 * The step ledger's estimate of the tokens in `text`, to the nearest 100.
 * @param {string} text
 * @returns {number}
 */
export function estimateTokens(text) {
    const ret = wasm.estimateTokens(text);
    if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
    }
    return ret[0];
}

/**
 * The report with its summary, cost and footer: `complete`, or `aborted` with the checks that it failed.
 * @param {string} report
 * @param {string} finishedAt
 * @returns {string}
 */
export function finalizeStepReport(report, finishedAt) {
    let deferred4_0;
    let deferred4_1;
    try {
        let ptr0, len0, ptr1, len1;
        try {
            ptr0 = passStringToWasm0(report, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
            len0 = WASM_VECTOR_LEN;
            ptr1 = passStringToWasm0(finishedAt, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
            len1 = WASM_VECTOR_LEN;
        } catch (e) {
            if (ptr1) { wasm.__wbindgen_free(ptr1, len1 * 1, 1); }
            if (ptr0) { wasm.__wbindgen_free(ptr0, len0 * 1, 1); }
            throw e;
        }
        const ret = wasm.finalizeStepReport(ptr0, len0, ptr1, len1);
        var ptr3 = ret[0];
        var len3 = ret[1];
        if (ret[3]) {
            ptr3 = 0; len3 = 0;
            throw takeFromExternrefTable0(ret[2]);
        }
        deferred4_0 = ptr3;
        deferred4_1 = len3;
        return getStringFromWasm0(ptr3, len3);
    } finally {
        wasm.__wbindgen_free(deferred4_0, deferred4_1, 1);
    }
}

/**
 * The difference of two amounts as they are shown, with its sign: `+$1.50`, `-$0.04`.
 * @param {number} before
 * @param {number} after
 * @returns {string}
 */
export function formatChange(before, after) {
    let deferred1_0;
    let deferred1_1;
    try {
        const ret = wasm.formatChange(before, after);
        deferred1_0 = ret[0];
        deferred1_1 = ret[1];
        return getStringFromWasm0(ret[0], ret[1]);
    } finally {
        wasm.__wbindgen_free(deferred1_0, deferred1_1, 1);
    }
}

/**
 * A session's cost, which may lack some calls: `$1.20`, `$1.20 + 3 unpriced calls` or `3 unpriced calls`.
 * @param {Pick<Status, "pricedCost" | "unpricedCalls">} status
 * @returns {string}
 */
export function formatCost(status) {
    let deferred2_0;
    let deferred2_1;
    try {
        const ret = wasm.formatCost(status);
        var ptr1 = ret[0];
        var len1 = ret[1];
        if (ret[3]) {
            ptr1 = 0; len1 = 0;
            throw takeFromExternrefTable0(ret[2]);
        }
        deferred2_0 = ptr1;
        deferred2_1 = len1;
        return getStringFromWasm0(ptr1, len1);
    } finally {
        wasm.__wbindgen_free(deferred2_0, deferred2_1, 1);
    }
}

/**
 * A whole count with its thousands set apart: `19,981`.
 * @param {number} count
 * @returns {string}
 */
export function formatCount(count) {
    let deferred1_0;
    let deferred1_1;
    try {
        const ret = wasm.formatCount(count);
        deferred1_0 = ret[0];
        deferred1_1 = ret[1];
        return getStringFromWasm0(ret[0], ret[1]);
    } finally {
        wasm.__wbindgen_free(deferred1_0, deferred1_1, 1);
    }
}

/**
 * US dollars, with enough digits that a small amount does not read as nothing; `unknown` for null.
 * @param {number | null} [amount]
 * @returns {string}
 */
export function formatDollars(amount) {
    let deferred1_0;
    let deferred1_1;
    try {
        const ret = wasm.formatDollars(!isLikeNone(amount), isLikeNone(amount) ? 0 : amount);
        deferred1_0 = ret[0];
        deferred1_1 = ret[1];
        return getStringFromWasm0(ret[0], ret[1]);
    } finally {
        wasm.__wbindgen_free(deferred1_0, deferred1_1, 1);
    }
}

/**
 * A span in its two largest units at most: `45s`, `12m`, `3h 5m`, `2d`.
 * @param {number} seconds
 * @returns {string}
 */
export function formatDuration(seconds) {
    let deferred1_0;
    let deferred1_1;
    try {
        const ret = wasm.formatDuration(seconds);
        deferred1_0 = ret[0];
        deferred1_1 = ret[1];
        return getStringFromWasm0(ret[0], ret[1]);
    } finally {
        wasm.__wbindgen_free(deferred1_0, deferred1_1, 1);
    }
}

/**
 * A fraction as a whole percentage, rounded down.
 * @param {number} fraction
 * @returns {string}
 */
export function formatPercent(fraction) {
    let deferred1_0;
    let deferred1_1;
    try {
        const ret = wasm.formatPercent(fraction);
        deferred1_0 = ret[0];
        deferred1_1 = ret[1];
        return getStringFromWasm0(ret[0], ret[1]);
    } finally {
        wasm.__wbindgen_free(deferred1_0, deferred1_1, 1);
    }
}

/**
 * A session's cost where room is short: `$1.20`, `$1.20+?` or `unknown`.
 * @param {Pick<Status, "pricedCost" | "unpricedCalls">} status
 * @returns {string}
 */
export function formatShortCost(status) {
    let deferred2_0;
    let deferred2_1;
    try {
        const ret = wasm.formatShortCost(status);
        var ptr1 = ret[0];
        var len1 = ret[1];
        if (ret[3]) {
            ptr1 = 0; len1 = 0;
            throw takeFromExternrefTable0(ret[2]);
        }
        deferred2_0 = ptr1;
        deferred2_1 = len1;
        return getStringFromWasm0(ptr1, len1);
    } finally {
        wasm.__wbindgen_free(deferred2_0, deferred2_1, 1);
    }
}

/**
 * A token count in about three digits: `950`, `1.1k`, `167k`, `1.2M`.
 * @param {number} count
 * @returns {string}
 */
export function formatTokens(count) {
    let deferred1_0;
    let deferred1_1;
    try {
        const ret = wasm.formatTokens(count);
        deferred1_0 = ret[0];
        deferred1_1 = ret[1];
        return getStringFromWasm0(ret[0], ret[1]);
    } finally {
        wasm.__wbindgen_free(deferred1_0, deferred1_1, 1);
    }
}

/**
 * Where a position lies on the cost curve. Throws unless its four numbers are positive.
 * @param {Position} position
 * @returns {Geometry}
 */
export function geometry(position) {
    const ret = wasm.geometry(position);
    if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
    }
    return takeFromExternrefTable0(ret[0]);
}

/**
 * Whether a handoff that keeps this many files, with this many tokens, is still the one that the advice prices.
 * @param {number} files
 * @param {number} tokens
 * @returns {boolean}
 */
export function handoffCanKeep(files, tokens) {
    const ret = wasm.handoffCanKeep(files, tokens);
    return ret !== 0;
}

/**
 * A handoff, such as a session's draft, as Markdown to paste into a fresh session.
 * @param {HandoffRequest} handoff
 * @returns {string}
 */
export function handoffMarkdown(handoff) {
    let deferred2_0;
    let deferred2_1;
    try {
        const ret = wasm.handoffMarkdown(handoff);
        var ptr1 = ret[0];
        var len1 = ret[1];
        if (ret[3]) {
            ptr1 = 0; len1 = 0;
            throw takeFromExternrefTable0(ret[2]);
        }
        deferred2_0 = ptr1;
        deferred2_1 = len1;
        return getStringFromWasm0(ptr1, len1);
    } finally {
        wasm.__wbindgen_free(deferred2_0, deferred2_1, 1);
    }
}

/**
 * A step report's check, steps and findings; null for text that is no report and has no ledger table.
 * @param {string} text
 * @returns {Inspection | null}
 */
export function inspectReport(text) {
    const ret = wasm.inspectReport(text);
    if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
    }
    return takeFromExternrefTable0(ret[0]);
}

/**
 * Whether `text` is meant as a step report, unlike a test plan that only has a table of steps.
 * @param {string} text
 * @returns {boolean}
 */
export function isStepReport(text) {
    const ret = wasm.isStepReport(text);
    if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
    }
    return ret[0] !== 0;
}

/**
 * Checks a worker's message against the limits of its kind.
 * @param {"checkpoint" | "final"} kind
 * @param {string} message
 * @returns {Lint}
 */
export function lintMessage(kind, message) {
    const ret = wasm.lintMessage(kind, message);
    if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
    }
    return takeFromExternrefTable0(ret[0]);
}

/**
 * Two content words of `nextTask` and a random word, such as `refactor-baseline-elk`.
 * @param {string} nextTask
 * @returns {string}
 */
export function loadToken(nextTask) {
    let deferred2_0;
    let deferred2_1;
    try {
        const ret = wasm.loadToken(nextTask);
        var ptr1 = ret[0];
        var len1 = ret[1];
        if (ret[3]) {
            ptr1 = 0; len1 = 0;
            throw takeFromExternrefTable0(ret[2]);
        }
        deferred2_0 = ptr1;
        deferred2_1 = len1;
        return getStringFromWasm0(ptr1, len1);
    } finally {
        wasm.__wbindgen_free(deferred2_0, deferred2_1, 1);
    }
}

/**
 * A running step report with an empty ledger.
 * @param {Opening} opening
 * @returns {string}
 */
export function openStepReport(opening) {
    let deferred2_0;
    let deferred2_1;
    try {
        const ret = wasm.openStepReport(opening);
        var ptr1 = ret[0];
        var len1 = ret[1];
        if (ret[3]) {
            ptr1 = 0; len1 = 0;
            throw takeFromExternrefTable0(ret[2]);
        }
        deferred2_0 = ptr1;
        deferred2_1 = len1;
        return getStringFromWasm0(ptr1, len1);
    } finally {
        wasm.__wbindgen_free(deferred2_0, deferred2_1, 1);
    }
}

/**
 * Where carrycost and the agents keep their files. Throws if that takes a home folder, and the host has none.
 * @param {Host} host
 * @returns {Places}
 */
export function places(host) {
    const ret = wasm.places(host);
    if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
    }
    return takeFromExternrefTable0(ret[0]);
}

/**
 * The position with other files carried over, or another `cRatio`; null while the status is not reliable.
 * @param {Status} status
 * @param {Buckets} buckets
 * @param {Selection} selection
 * @returns {Position | null}
 */
export function preview(status, buckets, selection) {
    const ret = wasm.preview(status, buckets, selection);
    if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
    }
    return takeFromExternrefTable0(ret[0]);
}

/**
 * The main worktree of the repository that holds `directory`, or else that folder, as a status's `project` is.
 * @param {string} directory
 * @param {Disk} disk
 * @returns {string}
 */
export function projectOf(directory, disk) {
    let deferred2_0;
    let deferred2_1;
    try {
        const ret = wasm.projectOf(directory, disk);
        var ptr1 = ret[0];
        var len1 = ret[1];
        if (ret[3]) {
            ptr1 = 0; len1 = 0;
            throw takeFromExternrefTable0(ret[2]);
        }
        deferred2_0 = ptr1;
        deferred2_1 = len1;
        return getStringFromWasm0(ptr1, len1);
    } finally {
        wasm.__wbindgen_free(deferred2_0, deferred2_1, 1);
    }
}

/**
 * One agent's quota windows at `nowMs`, from its readings and each of its calls once, both in any order.
 * @param {Agent} agent
 * @param {QuotaReading[]} readings
 * @param {QuotaCall[]} calls
 * @param {number} nowMs
 * @returns {QuotaWindow[]}
 */
export function quota(agent, readings, calls, nowMs) {
    const ret = wasm.quota(agent, readings, calls, nowMs);
    if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
    }
    return takeFromExternrefTable0(ret[0]);
}

/**
 * The estimated reuse share across step reports, with each run once. Files that are no report are left out.
 * @param {{ name: string; text: string }[]} files
 * @returns {Trend}
 */
export function reportTrend(files) {
    const ret = wasm.reportTrend(files);
    if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
    }
    return takeFromExternrefTable0(ret[0]);
}

/**
 * What could be better in a step report, though it is valid with it.
 * @param {string} text
 * @returns {Violation[]}
 */
export function reportWarnings(text) {
    const ret = wasm.reportWarnings(text);
    if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
    }
    return takeFromExternrefTable0(ret[0]);
}

/**
 * Every card with its minutes and budget, and the digests, at `nowMs`.
 * @param {WorkStore} store
 * @param {number} nowMs
 * @returns {WorkBoard}
 */
export function workBoard(store, nowMs) {
    const ret = wasm.workBoard(store, nowMs);
    if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
    }
    return takeFromExternrefTable0(ret[0]);
}

/**
 * A first sweep for a reader that joins late: the digests that are due count as told.
 * @param {WorkStore} store
 * @param {number} nowMs
 * @returns {WorkSweep}
 */
export function workCatchUp(store, nowMs) {
    const ret = wasm.workCatchUp(store, nowMs);
    if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
    }
    return takeFromExternrefTable0(ret[0]);
}

/**
 * As `workSweep`, in plain words for a person. A null `cursor` starts as `workCatchUp` does.
 * @param {WorkStore} store
 * @param {string | null} cursor
 * @param {number} nowMs
 * @returns {WorkSweep}
 */
export function workNotices(store, cursor, nowMs) {
    const ret = wasm.workNotices(store, cursor, nowMs);
    if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
    }
    return takeFromExternrefTable0(ret[0]);
}

/**
 * One line of an event file. Throws if `id` is no task id.
 * @param {string} id
 * @param {string} kind
 * @param {[key: string, value: string][]} fields
 * @param {number} nowMs
 * @returns {string}
 */
export function workRow(id, kind, fields, nowMs) {
    let deferred5_0;
    let deferred5_1;
    try {
        const val3 = +nowMs;
        let ptr0, len0, ptr1, len1;
        try {
            ptr0 = passStringToWasm0(id, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
            len0 = WASM_VECTOR_LEN;
            ptr1 = passStringToWasm0(kind, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
            len1 = WASM_VECTOR_LEN;
        } catch (e) {
            if (ptr1) { wasm.__wbindgen_free(ptr1, len1 * 1, 1); }
            if (ptr0) { wasm.__wbindgen_free(ptr0, len0 * 1, 1); }
            throw e;
        }
        const ret = wasm.workRow(ptr0, len0, ptr1, len1, fields, val3);
        var ptr4 = ret[0];
        var len4 = ret[1];
        if (ret[3]) {
            ptr4 = 0; len4 = 0;
            throw takeFromExternrefTable0(ret[2]);
        }
        deferred5_0 = ptr4;
        deferred5_1 = len4;
        return getStringFromWasm0(ptr4, len4);
    } finally {
        wasm.__wbindgen_free(deferred5_0, deferred5_1, 1);
    }
}

/**
 * The edges that `cursor` has not seen, and the cursor to store before showing them. Start with null.
 * @param {WorkStore} store
 * @param {string | null} cursor
 * @param {number} nowMs
 * @returns {WorkSweep}
 */
export function workSweep(store, cursor, nowMs) {
    const ret = wasm.workSweep(store, cursor, nowMs);
    if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
    }
    return takeFromExternrefTable0(ret[0]);
}

/**
 * The rating and the parent that a title names.
 * @param {string} text
 * @returns {Title}
 */
export function workTitle(text) {
    const ptr0 = passStringToWasm0(text, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
    const len0 = WASM_VECTOR_LEN;
    const ret = wasm.workTitle(ptr0, len0);
    if (ret[2]) {
        throw takeFromExternrefTable0(ret[1]);
    }
    return takeFromExternrefTable0(ret[0]);
}
function __wbg_get_imports() {
    const import0 = {
        __proto__: null,
        __wbg_Error_208446807d0d1e30: function(arg0, arg1) {
            const ret = Error(getStringFromWasm0(arg0, arg1));
            return ret;
        },
        __wbg_Number_ff192a72a0dcdf6d: function(arg0) {
            const ret = Number(arg0);
            return ret;
        },
        __wbg_String_8564e559799eccda: function(arg0, arg1) {
            const ret = String(arg1);
            const ptr1 = passStringToWasm0(ret, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
            const len1 = WASM_VECTOR_LEN;
            getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 1, len1, true);
            getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 0, ptr1, true);
        },
        __wbg___wbindgen_bigint_get_as_i64_11da4b52cd0aedef: function(arg0, arg1) {
            const v = arg1;
            const ret = typeof(v) === 'bigint' ? v : undefined;
            getDataViewMemory0().setBigInt64((arg0 >>> 0) + 8 * 1, isLikeNone(ret) ? BigInt(0) : ret, true);
            getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 0, !isLikeNone(ret), true);
        },
        __wbg___wbindgen_boolean_get_4f1baf9a00be3c74: function(arg0) {
            const v = arg0;
            const ret = typeof(v) === 'boolean' ? v : undefined;
            return isLikeNone(ret) ? 0xFFFFFF : ret ? 1 : 0;
        },
        __wbg___wbindgen_debug_string_f249a2a76caa9a55: function(arg0, arg1) {
            const ret = debugString(arg1);
            const ptr1 = passStringToWasm0(ret, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
            const len1 = WASM_VECTOR_LEN;
            getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 1, len1, true);
            getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 0, ptr1, true);
        },
        __wbg___wbindgen_in_3f58a9d3b3a7eed2: function(arg0, arg1) {
            const ret = arg0 in arg1;
            return ret;
        },
        __wbg___wbindgen_is_bigint_5fa10641e039d3ef: function(arg0) {
            const ret = typeof(arg0) === 'bigint';
            return ret;
        },
        __wbg___wbindgen_is_falsy_d864b623500ae65d: function(arg0) {
            const ret = !arg0;
            return ret;
        },
        __wbg___wbindgen_is_function_741ff2bb612836f5: function(arg0) {
            const ret = typeof(arg0) === 'function';
            return ret;
        },
        __wbg___wbindgen_is_object_8b968c3ab8e96595: function(arg0) {
            const val = arg0;
            const ret = typeof(val) === 'object' && val !== null;
            return ret;
        },
        __wbg___wbindgen_is_string_fc456fee5d3317de: function(arg0) {
            const ret = typeof(arg0) === 'string';
            return ret;
        },
        __wbg___wbindgen_is_undefined_be5b34249ff1fc15: function(arg0) {
            const ret = arg0 === undefined;
            return ret;
        },
        __wbg___wbindgen_jsval_eq_38d7bfbe4cc84039: function(arg0, arg1) {
            const ret = arg0 === arg1;
            return ret;
        },
        __wbg___wbindgen_jsval_loose_eq_b2f214e2e4b30e36: function(arg0, arg1) {
            const ret = arg0 == arg1;
            return ret;
        },
        __wbg___wbindgen_number_get_934b640d0889af78: function(arg0, arg1) {
            const obj = arg1;
            const ret = typeof(obj) === 'number' ? obj : undefined;
            getDataViewMemory0().setFloat64((arg0 >>> 0) + 8 * 1, isLikeNone(ret) ? 0 : ret, true);
            getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 0, !isLikeNone(ret), true);
        },
        __wbg___wbindgen_string_get_7ce8eee7fd327545: function(arg0, arg1) {
            const obj = arg1;
            const ret = typeof(obj) === 'string' ? obj : undefined;
            var ptr1 = isLikeNone(ret) ? 0 : passStringToWasm0(ret, wasm.__wbindgen_malloc, wasm.__wbindgen_realloc);
            var len1 = WASM_VECTOR_LEN;
            getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 1, len1, true);
            getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 0, ptr1, true);
        },
        __wbg___wbindgen_throw_4c88d8bf264fd984: function(arg0, arg1) {
            throw new Error(getStringFromWasm0(arg0, arg1));
        },
        __wbg__wbg_cb_unref_09736879a3f67559: function(arg0) {
            arg0._wbg_cb_unref();
        },
        __wbg_apply_bfe2b07b146427e2: function() { return handleError(function (arg0, arg1, arg2) {
            const ret = arg0.apply(arg1, arg2);
            return ret;
        }, arguments); },
        __wbg_byteLength_c5f3c188d5252e5b: function(arg0) {
            const ret = arg0.byteLength;
            return ret;
        },
        __wbg_call_40b008ba32f73991: function() { return handleError(function (arg0, arg1) {
            const ret = arg0.call(arg1);
            return ret;
        }, arguments); },
        __wbg_call_a410eb4b59ed5965: function() { return handleError(function (arg0, arg1, arg2) {
            const ret = arg0.call(arg1, arg2);
            return ret;
        }, arguments); },
        __wbg_createdMs_2d1d732cafc2bf1c: function(arg0, arg1) {
            const ret = arg1.createdMs;
            getDataViewMemory0().setFloat64((arg0 >>> 0) + 8 * 1, isLikeNone(ret) ? 0 : ret, true);
            getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 0, !isLikeNone(ret), true);
        },
        __wbg_done_57e08d0be6e30c02: function(arg0) {
            const ret = arg0.done;
            return ret;
        },
        __wbg_entries_7bb1459bd9b5c2b9: function(arg0) {
            const ret = Object.entries(arg0);
            return ret;
        },
        __wbg_exists_98b7b2bdbdc2cf9a: function() { return handleError(function (arg0, arg1, arg2) {
            const ret = arg0.exists(getStringFromWasm0(arg1, arg2));
            return ret;
        }, arguments); },
        __wbg_fromEntries_d7c8cd4202f2bba8: function() { return handleError(function (arg0) {
            const ret = Object.fromEntries(arg0);
            return ret;
        }, arguments); },
        __wbg_getRandomValues_2dd18d196cda08aa: function() { return handleError(function (arg0, arg1) {
            globalThis.crypto.getRandomValues(getArrayU8FromWasm0(arg0, arg1));
        }, arguments); },
        __wbg_getTimezoneOffset_87127d92c2c117e9: function(arg0) {
            const ret = arg0.getTimezoneOffset();
            return ret;
        },
        __wbg_get_2080c49015e35254: function() { return handleError(function (arg0, arg1) {
            const ret = Reflect.get(arg0, arg1);
            return ret;
        }, arguments); },
        __wbg_get_635eea311fa1a291: function() { return handleError(function (arg0, arg1) {
            const ret = Reflect.get(arg0, arg1);
            return ret;
        }, arguments); },
        __wbg_get_d7176cfb76d71114: function(arg0, arg1) {
            const ret = arg0[arg1 >>> 0];
            return ret;
        },
        __wbg_get_unchecked_e6325ad374eff861: function(arg0, arg1) {
            const ret = arg0[arg1 >>> 0];
            return ret;
        },
        __wbg_get_with_ref_key_fc601247060b7204: function(arg0, arg1) {
            const ret = arg0[arg1];
            return ret;
        },
        __wbg_globalGitignore_8197d9f86fdacd27: function() { return handleError(function (arg0) {
            const ret = arg0.globalGitignore();
            return ret;
        }, arguments); },
        __wbg_home_ef5e0dc494c31808: function() { return handleError(function (arg0) {
            const ret = arg0.home();
            return ret;
        }, arguments); },
        __wbg_identity_b895a89e2fdcd98f: function(arg0, arg1) {
            const ret = arg1.identity;
            getDataViewMemory0().setFloat64((arg0 >>> 0) + 8 * 1, isLikeNone(ret) ? 0 : ret, true);
            getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 0, !isLikeNone(ret), true);
        },
        __wbg_instanceof_ArrayBuffer_12cdaa4161423e6b: function(arg0) {
            let result;
            try {
                result = arg0 instanceof ArrayBuffer;
            } catch (_) {
                result = false;
            }
            const ret = result;
            return ret;
        },
        __wbg_instanceof_Map_0b4fc8b62e73f163: function(arg0) {
            let result;
            try {
                result = arg0 instanceof Map;
            } catch (_) {
                result = false;
            }
            const ret = result;
            return ret;
        },
        __wbg_instanceof_Uint8Array_d7aeb0dcb3108fea: function(arg0) {
            let result;
            try {
                result = arg0 instanceof Uint8Array;
            } catch (_) {
                result = false;
            }
            const ret = result;
            return ret;
        },
        __wbg_isArray_bcf1376d0d732d08: function(arg0) {
            const ret = Array.isArray(arg0);
            return ret;
        },
        __wbg_isSafeInteger_1a35ba4d31e71d38: function(arg0) {
            const ret = Number.isSafeInteger(arg0);
            return ret;
        },
        __wbg_isView_7c4f5a7c257b3a84: function(arg0) {
            const ret = ArrayBuffer.isView(arg0);
            return ret;
        },
        __wbg_isWindows_8638a9e0baa4f2c4: function() { return handleError(function (arg0) {
            const ret = arg0.isWindows();
            return ret;
        }, arguments); },
        __wbg_iterator_e4c5e8f68ada7b58: function() {
            const ret = Symbol.iterator;
            return ret;
        },
        __wbg_kind_5298aa6f06688e2f: function(arg0) {
            const ret = arg0.kind;
            return ret;
        },
        __wbg_length_186163212ffe79c3: function(arg0) {
            const ret = arg0.length;
            return ret;
        },
        __wbg_length_b03a0fabb109b1e9: function(arg0) {
            const ret = arg0.length;
            return ret;
        },
        __wbg_list_1305a3bc0eea1222: function() { return handleError(function (arg0, arg1, arg2, arg3) {
            const ret = arg1.list(getStringFromWasm0(arg2, arg3));
            const ptr1 = passArrayJsValueToWasm0(ret, wasm.__wbindgen_malloc);
            const len1 = WASM_VECTOR_LEN;
            getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 1, len1, true);
            getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 0, ptr1, true);
        }, arguments); },
        __wbg_modifiedMs_94b62189e024f45d: function(arg0) {
            const ret = arg0.modifiedMs;
            return ret;
        },
        __wbg_new_13de428334042d26: function(arg0) {
            const ret = new Uint8Array(arg0);
            return ret;
        },
        __wbg_new_37eb45aaf5eeb820: function() {
            const ret = new Array();
            return ret;
        },
        __wbg_new_3e95cd7386bb9a6c: function(arg0) {
            const ret = new Date(arg0);
            return ret;
        },
        __wbg_new_7075786089b89c5e: function() {
            const ret = new Map();
            return ret;
        },
        __wbg_new_cd4348290afae586: function() {
            const ret = new Object();
            return ret;
        },
        __wbg_next_178c1651c11432b3: function(arg0) {
            const ret = arg0.next;
            return ret;
        },
        __wbg_next_af5ac6a08bb0a717: function() { return handleError(function (arg0) {
            const ret = arg0.next();
            return ret;
        }, arguments); },
        __wbg_now_463ac581d2fc7ea3: function() {
            const ret = Date.now();
            return ret;
        },
        __wbg_of_027eb15371aac932: function(arg0) {
            const ret = Array.of(arg0);
            return ret;
        },
        __wbg_parseToml_f7d8d92b3ec9325c: function() { return handleError(function (arg0, arg1, arg2) {
            const ret = arg0.parseToml(getStringFromWasm0(arg1, arg2));
            return ret;
        }, arguments); },
        __wbg_parse_c3f72b5a24f83c01: function() { return handleError(function (arg0, arg1) {
            const ret = JSON.parse(getStringFromWasm0(arg0, arg1));
            return ret;
        }, arguments); },
        __wbg_pricedCost_ca25e353b4606843: function(arg0, arg1) {
            const ret = arg1.pricedCost;
            getDataViewMemory0().setFloat64((arg0 >>> 0) + 8 * 1, isLikeNone(ret) ? 0 : ret, true);
            getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 0, !isLikeNone(ret), true);
        },
        __wbg_prototypesetcall_13162965d1fe7aa3: function(arg0, arg1, arg2) {
            Uint8Array.prototype.set.call(getArrayU8FromWasm0(arg0, arg1), arg2);
        },
        __wbg_readLink_0655b0c8a9239c75: function() { return handleError(function (arg0, arg1, arg2) {
            const ret = arg0.readLink(getStringFromWasm0(arg1, arg2));
            return ret;
        }, arguments); },
        __wbg_read_4a663f9149a3a6c5: function() { return handleError(function (arg0, arg1, arg2) {
            const ret = arg0.read(getStringFromWasm0(arg1, arg2));
            return ret;
        }, arguments); },
        __wbg_read_dd8fbfe47c352f73: function() { return handleError(function (arg0, arg1, arg2, arg3, arg4) {
            const ret = arg0.read(getStringFromWasm0(arg1, arg2), arg3, arg4 >>> 0);
            return ret;
        }, arguments); },
        __wbg_realPath_13ea74d2c5648a58: function() { return handleError(function (arg0, arg1, arg2) {
            const ret = arg0.realPath(getStringFromWasm0(arg1, arg2));
            return ret;
        }, arguments); },
        __wbg_set_8282f7e0d2d01336: function(arg0, arg1, arg2) {
            const ret = arg0.set(arg1, arg2);
            return ret;
        },
        __wbg_set_d2d33b52458e984a: function(arg0, arg1, arg2) {
            arg0[arg1 >>> 0] = arg2;
        },
        __wbg_set_e4b9a833d288759a: function(arg0, arg1, arg2) {
            arg0[arg1] = arg2;
        },
        __wbg_size_c2e56245d9f606d1: function(arg0) {
            const ret = arg0.size;
            return ret;
        },
        __wbg_stamp_64b4e1bad1e2a7fb: function() { return handleError(function (arg0, arg1, arg2) {
            const ret = arg0.stamp(getStringFromWasm0(arg1, arg2));
            return isLikeNone(ret) ? 0 : addToExternrefTable0(ret);
        }, arguments); },
        __wbg_stored_1963cedc6aeac782: function() { return handleError(function (arg0, arg1, arg2) {
            const ret = arg0.stored(getStringFromWasm0(arg1, arg2));
            return ret;
        }, arguments); },
        __wbg_stringify_0a0fbf2ef722380a: function() { return handleError(function (arg0) {
            const ret = JSON.stringify(arg0);
            return ret;
        }, arguments); },
        __wbg_stringify_b090af1e2fcbfede: function() { return handleError(function (arg0, arg1) {
            const ret = JSON.stringify(arg0, arg1);
            return ret;
        }, arguments); },
        __wbg_subarray_58f388a9247ac0bb: function(arg0, arg1, arg2) {
            const ret = arg0.subarray(arg1 >>> 0, arg2 >>> 0);
            return ret;
        },
        __wbg_toLowerCase_c0c7c927b41fa95c: function(arg0) {
            const ret = arg0.toLowerCase();
            return ret;
        },
        __wbg_unpricedCalls_37261a1f9378c029: function(arg0, arg1) {
            const ret = arg1.unpricedCalls;
            getDataViewMemory0().setFloat64((arg0 >>> 0) + 8 * 1, isLikeNone(ret) ? 0 : ret, true);
            getDataViewMemory0().setInt32((arg0 >>> 0) + 4 * 0, !isLikeNone(ret), true);
        },
        __wbg_value_e0f328965e184931: function(arg0) {
            const ret = arg0.value;
            return ret;
        },
        __wbg_variable_51bbf191a5cd3c79: function() { return handleError(function (arg0, arg1, arg2) {
            const ret = arg0.variable(getStringFromWasm0(arg1, arg2));
            return ret;
        }, arguments); },
        __wbindgen_generic_0000000000000001: function(arg0, arg1) {
            // Cast intrinsic for `Closure(Closure { owned: true, function: Function { arguments: [Externref, Externref], shim_idx: 50, ret: Externref, inner_ret: Some(Externref) }, mutable: false }) -> Externref`.
            const ret = makeClosure(arg0, arg1, wasm_bindgen__convert__closures_____invoke__h6b0aa8d2c58b8b60);
            return ret;
        },
        __wbindgen_generic_0000000000000002: function(arg0) {
            // Cast intrinsic for `F64 -> Externref`.
            const ret = arg0;
            return ret;
        },
        __wbindgen_generic_0000000000000003: function(arg0) {
            // Cast intrinsic for `I64 -> Externref`.
            const ret = arg0;
            return ret;
        },
        __wbindgen_generic_0000000000000004: function(arg0, arg1) {
            // Cast intrinsic for `Ref(String) -> Externref`.
            const ret = getStringFromWasm0(arg0, arg1);
            return ret;
        },
        __wbindgen_generic_0000000000000005: function(arg0) {
            // Cast intrinsic for `U64 -> Externref`.
            const ret = BigInt.asUintN(64, arg0);
            return ret;
        },
        __wbindgen_init_externref_table: function() {
            const table = wasm.__wbindgen_externrefs;
            table.set(0, undefined);
            table.set(1024, undefined);
            table.set(1025, null);
            table.set(1026, true);
            table.set(1027, false);
        },
    };
    return {
        __proto__: null,
        "./carrycost_bg.js": import0,
    };
}

function wasm_bindgen__convert__closures_____invoke__h6b0aa8d2c58b8b60(arg0, arg1, arg2, arg3) {
    const ret = wasm.wasm_bindgen__convert__closures_____invoke__h6b0aa8d2c58b8b60(arg0, arg1, arg2, arg3);
    return ret;
}

const CatalogueFinalization = (typeof FinalizationRegistry === 'undefined')
    ? { register: () => {}, unregister: () => {} }
    : new FinalizationRegistry(ptr => wasm.__wbg_catalogue_free(ptr, 1));
const ChangesFinalization = (typeof FinalizationRegistry === 'undefined')
    ? { register: () => {}, unregister: () => {} }
    : new FinalizationRegistry(ptr => wasm.__wbg_changes_free(ptr, 1));
const FollowerFinalization = (typeof FinalizationRegistry === 'undefined')
    ? { register: () => {}, unregister: () => {} }
    : new FinalizationRegistry(ptr => wasm.__wbg_follower_free(ptr, 1));
const ProgressFinalization = (typeof FinalizationRegistry === 'undefined')
    ? { register: () => {}, unregister: () => {} }
    : new FinalizationRegistry(ptr => wasm.__wbg_progress_free(ptr, 1));
const SessionFinalization = (typeof FinalizationRegistry === 'undefined')
    ? { register: () => {}, unregister: () => {} }
    : new FinalizationRegistry(ptr => wasm.__wbg_session_free(ptr, 1));
const UsageFinalization = (typeof FinalizationRegistry === 'undefined')
    ? { register: () => {}, unregister: () => {} }
    : new FinalizationRegistry(ptr => wasm.__wbg_usage_free(ptr, 1));
const WatchFinalization = (typeof FinalizationRegistry === 'undefined')
    ? { register: () => {}, unregister: () => {} }
    : new FinalizationRegistry(ptr => wasm.__wbg_watch_free(ptr, 1));

function addToExternrefTable0(obj) {
    const idx = wasm.__externref_table_alloc();
    wasm.__wbindgen_externrefs.set(idx, obj);
    return idx;
}

function _assertClass(instance, klass) {
    if (!(instance instanceof klass)) {
        throw new Error(`expected instance of ${klass.name}`);
    }
}

const CLOSURE_DTORS = (typeof FinalizationRegistry === 'undefined')
    ? { register: () => {}, unregister: () => {} }
    : new FinalizationRegistry(state => wasm.__wbindgen_destroy_closure(state.a, state.b));

function debugString(val) {
    switch (typeof val) {
        // primitive types
        case 'number':
        case 'boolean':
        case 'undefined':
        return `${val}`;
        case 'string':
        return JSON.stringify(val);
        case 'bigint':
        return `${val}n`;
        case 'symbol':
        return val.description !== undefined
            ? `Symbol(${val.description})`
            : 'Symbol';
        case 'function':
        return typeof val.name === 'string' && val.name !== ''
            ? `Function(${val.name})`
            : 'Function';
        case 'object': {
            if (val === null) {
                return 'null';
            }
            // objects
            if (Array.isArray(val)) {
                return '[' + Array.from(val, debugString).join(', ') + ']';
            }
            // errors
            if (val instanceof Error) {
                return `${val.name}: ${val.message}\n${val.stack}`;
            }

            const toStringOutput = toString.call(val);
            // Test for built-in
            const className = /\[object ([^\]]+)\]/.exec(toStringOutput)?.[1];

            // Failed to match the standard '[object ClassName]'
            if (className === undefined) {
                return toStringOutput;
            }
            if (className === 'Object') {
                // we're a user defined class or Object
                // JSON.stringify avoids problems with cycles, and is generally much
                // easier than looping through ownProperties of `val`.
                try {
                    return 'Object(' + JSON.stringify(val) + ')';
                } catch (_) {
                    return 'Object';
                }
            }
            // TODO we could test for more things here, like `Set`s and `Map`s.
            return className;
        }
        // Per MDN: 'This list of values is exhaustive.'
        // https://developer.mozilla.org/en-US/docs/Web/JavaScript/Reference/Operators/typeof#description
    }
}

function getArrayJsValueFromWasm0(ptr, len) {
    ptr = ptr >>> 0;
    const mem = getDataViewMemory0();
    const result = [];
    for (let i = ptr; i < ptr + 4 * len; i += 4) {
        result.push(wasm.__wbindgen_externrefs.get(mem.getUint32(i, true)));
    }
    wasm.__externref_drop_slice(ptr, len);
    return result;
}

function getArrayU8FromWasm0(ptr, len) {
    ptr = ptr >>> 0;
    return getUint8ArrayMemory0().subarray(ptr / 1, ptr / 1 + len);
}

let cachedDataViewMemory0 = null;
function getDataViewMemory0() {
    if (cachedDataViewMemory0 === null || cachedDataViewMemory0.buffer.detached === true || (cachedDataViewMemory0.buffer.detached === undefined && cachedDataViewMemory0.buffer !== wasm.memory.buffer)) {
        cachedDataViewMemory0 = new DataView(wasm.memory.buffer);
    }
    return cachedDataViewMemory0;
}

function getStringFromWasm0(ptr, len) {
    ptr = ptr >>> 0;
    return decodeText(getUint8ArrayMemory0().subarray(ptr, ptr + len));
}

let cachedUint8ArrayMemory0 = null;
function getUint8ArrayMemory0() {
    if (cachedUint8ArrayMemory0 === null || cachedUint8ArrayMemory0.byteLength === 0) {
        cachedUint8ArrayMemory0 = new Uint8Array(wasm.memory.buffer);
    }
    return cachedUint8ArrayMemory0;
}

function handleError(f, args) {
    try {
        return f.apply(this, args);
    } catch (e) {
        const idx = addToExternrefTable0(e);
        wasm.__wbindgen_exn_store(idx);
    }
}

function isLikeNone(x) {
    return x === undefined || x === null;
}

function makeClosure(arg0, arg1, f) {
    const state = { a: arg0, b: arg1, cnt: 1 };
    const real = (...args) => {

        // First up with a closure we increment the internal reference
        // count. This ensures that the Rust closure environment won't
        // be deallocated while we're invoking it.
        state.cnt++;
        try {
            return f(state.a, state.b, ...args);
        } finally {
            real._wbg_cb_unref();
        }
    };
    real._wbg_cb_unref = () => {
        if (--state.cnt === 0) {
            wasm.__wbindgen_destroy_closure(state.a, state.b);
            state.a = 0;
            CLOSURE_DTORS.unregister(state);
        }
    };
    CLOSURE_DTORS.register(real, state, state);
    return real;
}

function passArrayJsValueToWasm0(array, malloc) {
    const ptr = malloc(array.length * 4, 4) >>> 0;
    for (let i = 0; i < array.length; i++) {
        const add = addToExternrefTable0(array[i]);
        getDataViewMemory0().setUint32(ptr + 4 * i, add, true);
    }
    WASM_VECTOR_LEN = array.length;
    return ptr;
}

function passStringToWasm0(arg, malloc, realloc) {
    if (realloc === undefined) {
        const buf = cachedTextEncoder.encode(arg);
        const ptr = malloc(buf.length, 1) >>> 0;
        getUint8ArrayMemory0().subarray(ptr, ptr + buf.length).set(buf);
        WASM_VECTOR_LEN = buf.length;
        return ptr;
    }

    let len = arg.length;
    let ptr = malloc(len, 1) >>> 0;

    const mem = getUint8ArrayMemory0();

    let offset = 0;

    for (; offset < len; offset++) {
        const code = arg.charCodeAt(offset);
        if (code > 0x7F) break;
        mem[ptr + offset] = code;
    }
    if (offset !== len) {
        if (offset !== 0) {
            arg = arg.slice(offset);
        }
        ptr = realloc(ptr, len, len = offset + arg.length * 3, 1) >>> 0;
        const view = getUint8ArrayMemory0().subarray(ptr + offset, ptr + len);
        const ret = cachedTextEncoder.encodeInto(arg, view);

        offset += ret.written;
        ptr = realloc(ptr, len, offset, 1) >>> 0;
    }

    WASM_VECTOR_LEN = offset;
    return ptr;
}

function takeFromExternrefTable0(idx) {
    const value = wasm.__wbindgen_externrefs.get(idx);
    wasm.__externref_table_dealloc(idx);
    return value;
}

let cachedTextDecoder = new TextDecoder('utf-8', { ignoreBOM: true });
cachedTextDecoder.decode();
const MAX_SAFARI_DECODE_BYTES = 2146435072;
let numBytesDecoded = 0;
function decodeText(bytes) {
    numBytesDecoded += bytes.length;
    if (numBytesDecoded >= MAX_SAFARI_DECODE_BYTES) {
        cachedTextDecoder = new TextDecoder('utf-8', { ignoreBOM: true });
        cachedTextDecoder.decode();
        numBytesDecoded = bytes.length;
    }
    return cachedTextDecoder.decode(bytes);
}

const cachedTextEncoder = new TextEncoder();

if (!('encodeInto' in cachedTextEncoder)) {
    cachedTextEncoder.encodeInto = function (arg, view) {
        const buf = cachedTextEncoder.encode(arg);
        view.set(buf);
        return {
            read: arg.length,
            written: buf.length
        };
    };
}

let WASM_VECTOR_LEN = 0;

let wasmModule, wasmInstance, wasm;
function __wbg_finalize_init(instance, module) {
    wasmInstance = instance;
    wasm = instance.exports;
    wasmModule = module;
    cachedDataViewMemory0 = null;
    cachedUint8ArrayMemory0 = null;
    wasm.__wbindgen_start();
    return wasm;
}

async function __wbg_load(module, imports) {
    if (typeof Response === 'function' && module instanceof Response) {
        if (!module.ok) {
            throw new Error(`failed to fetch Wasm: ${module.status} ${module.statusText} fetching '${module.url}'`);
        }

        if (typeof WebAssembly.instantiateStreaming === 'function') {
            try {
                return await WebAssembly.instantiateStreaming(module, imports);
            } catch (e) {
                const validResponse = expectedResponseType(module.type);

                if (validResponse && module.headers.get('Content-Type') !== 'application/wasm') {
                    console.warn("`WebAssembly.instantiateStreaming` failed because your server does not serve Wasm with `application/wasm` MIME type. Falling back to `WebAssembly.instantiate` which is slower. Original error:\n", e);

                } else { throw e; }
            }
        }

        const bytes = await module.arrayBuffer();
        return await WebAssembly.instantiate(bytes, imports);
    } else {
        const instance = await WebAssembly.instantiate(module, imports);

        if (instance instanceof WebAssembly.Instance) {
            return { instance, module };
        } else {
            return instance;
        }
    }

    function expectedResponseType(type) {
        switch (type) {
            case 'basic': case 'cors': case 'default': return true;
        }
        return false;
    }
}

function initSync(module) {
    if (wasm !== undefined) return wasm;


    if (module !== undefined) {
        if (Object.getPrototypeOf(module) === Object.prototype) {
            ({module} = module)
        } else {
            console.warn('using deprecated parameters for `initSync()`; pass a single object instead')
        }
    }

    const imports = __wbg_get_imports();
    if (!(module instanceof WebAssembly.Module)) {
        module = new WebAssembly.Module(module);
    }
    const instance = new WebAssembly.Instance(module, imports);
    return __wbg_finalize_init(instance, module);
}

let __wbg_init_promise;
async function __wbg_init(module_or_path) {
    if (wasm !== undefined) return wasm;
    if (__wbg_init_promise === undefined) {
        __wbg_init_promise = __wbg_init_once(module_or_path);
        __wbg_init_promise.catch(() => { __wbg_init_promise = undefined; });
    }
    return __wbg_init_promise;
}

async function __wbg_init_once(module_or_path) {

    if (module_or_path !== undefined) {
        if (Object.getPrototypeOf(module_or_path) === Object.prototype) {
            ({module_or_path} = module_or_path)
        } else {
            console.warn('using deprecated parameters for the initialization function; pass a single object instead')
        }
    }

    if (module_or_path === undefined) {
        module_or_path = new URL('carrycost_bg.wasm', import.meta.url);
    }
    const imports = __wbg_get_imports();

    if (typeof module_or_path === 'string' || (typeof Request === 'function' && module_or_path instanceof Request) || (typeof URL === 'function' && module_or_path instanceof URL)) {
        module_or_path = fetch(module_or_path);
    }

    const { instance, module } = await __wbg_load(await module_or_path, imports);

    return __wbg_finalize_init(instance, module);
}

export { initSync, __wbg_init as default };
