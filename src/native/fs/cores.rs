//! How many threads may read files at once.

/// What the allocator reserves for a thread, and room for the longest line.
#[cfg(unix)]
const ADDRESS_SPACE_PER_THREAD: u64 = 256 << 20;

/// A thread for each core, or as many as fit under `ulimit -v`.
pub fn reading_threads() -> usize {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    #[cfg(unix)]
    if let Some(cap) = rustix::process::getrlimit(rustix::process::Resource::As).current {
        return ((cap / ADDRESS_SPACE_PER_THREAD) as usize).clamp(1, cores);
    }
    cores
}

/// Runs `work` on this thread and on up to `most - 1` others, and returns what each run made.
pub fn on_threads<T: Send>(most: usize, work: &(dyn Fn() -> T + Sync)) -> Vec<T> {
    let threads = if most > 1 { reading_threads().min(most) } else { 1 };
    std::thread::scope(|scope| {
        let start = |_| std::thread::Builder::new().spawn_scoped(scope, work).ok();
        let (others, own) = (Vec::from_iter((1..threads).filter_map(start)), work());
        let theirs = others.into_iter().map(|other| other.join().expect("a reading thread panicked"));
        [own].into_iter().chain(theirs).collect()
    })
}
