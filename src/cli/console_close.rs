//! Lets the world be saved when the player closes the console that Windows opens beside a program.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Sets a flag when the console is closed. Windows ends a program as soon as its handler for that event returns.
/// Tokio's handler never returns, which leaves the program five seconds to save and to end by itself.
pub fn register(stop: Arc<AtomicBool>) -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().build()?;
    let mut closing = runtime.block_on(async { tokio::signal::windows::ctrl_close() })?;
    std::thread::Builder::new().name("console".to_owned()).spawn(move || {
        runtime.block_on(closing.recv());
        stop.store(true, Ordering::Relaxed);
    })?;
    Ok(())
}
