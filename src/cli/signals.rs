//! Handles Ctrl-C, SIGTERM and a closed terminal.

use std::ffi::c_int;
use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// Returns a flag that each of those signals sets, so that long work can be stopped and the world saved. A second
/// Ctrl-C or SIGTERM ends the program at once. A signal that the program was started to ignore, as by `nohup`, stays
/// ignored.
pub fn stop_signal() -> io::Result<Arc<AtomicBool>> {
    let stop = Arc::default();
    #[cfg(unix)]
    if !is_ignored(signal_hook::consts::SIGHUP) {
        flag::register(signal_hook::consts::SIGHUP, Arc::clone(&stop))?;
    }
    #[cfg(windows)]
    super::console_close::register(Arc::clone(&stop))?;
    for signal in [SIGINT, SIGTERM].into_iter().filter(|&signal| !is_ignored(signal)) {
        flag::register_conditional_shutdown(signal, 1, Arc::clone(&stop))?;
        flag::register(signal, Arc::clone(&stop))?;
    }
    Ok(stop)
}

/// Whether the program was started with a signal ignored. Asking the system would take unsafe code. But a child
/// inherits ignored signals, so a shell that sends itself this one survives only if it is ignored.
fn is_ignored(signal: c_int) -> bool {
    let mut shell = std::process::Command::new("/bin/sh");
    shell.args(["-c", &format!("kill -{signal} $$")]);
    cfg!(unix) && shell.output().is_ok_and(|output| output.status.success())
}
