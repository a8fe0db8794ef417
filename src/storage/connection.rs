//! Opens and locks a world file's SQLite database.
//!
//! The database has a write-ahead log and two connections. One saves, and the other reads the last save without waiting
//! for the first.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags};

use super::{StorageFault, with_suffix};

/// SQLite's application id for a world file. It spells "SQBX".
const APPLICATION: i32 = 0x5351_4258;
/// The format that is written. Every format from 1 up to it is read.
pub const FORMAT: i32 = 2;
/// A checkpoint waits up to this long for the reader, which needs far less to read a chunk.
const CHECKPOINT_PATIENCE: Duration = Duration::from_secs(5);
/// After a vast save the log is cut back to this many bytes.
const IDLE_LOG: i64 = 16 << 20;

/// Whether a file starts as a world does. It is only read.
pub fn has_world_header(path: &Path) -> io::Result<bool> {
    const APPLICATION_OFFSET: usize = 68;
    let mut header = Vec::new();
    if path.metadata()?.is_file() {
        File::open(path)?.take((APPLICATION_OFFSET + size_of::<i32>()) as u64).read_to_end(&mut header)?;
    }
    let application = header.get(APPLICATION_OFFSET..);
    Ok(header.starts_with(b"SQLite format 3\0") && application == Some(&APPLICATION.to_be_bytes()))
}

/// Marks an empty file as a world.
pub fn create(path: &Path) -> Result<Connection, StorageFault> {
    let connection = connect(path)?;
    // Until the file is moved into place nothing depends on it, so it needs no journal.
    connection.execute_batch(&format!(
        "PRAGMA journal_mode = OFF; PRAGMA application_id = {APPLICATION}; PRAGMA user_version = {FORMAT}"
    ))?;
    Ok(connection)
}

/// Returns the writer and the reader. A file that is refused is left untouched. A file that cannot be written is opened
/// all the same, and its saves fail.
pub fn open(path: &Path) -> Result<[Connection; 2], StorageFault> {
    let has_log = with_suffix(path, "-wal").exists();
    match lock(path, has_log) {
        Err(StorageFault::ReadOnly) if !has_log => {
            Ok([recognised(connect_immutable(path)?)?, connect_immutable(path)?])
        }
        writer => Ok([writer?, recognised(connect(path)?)?]),
    }
}

/// Opens one connection. The path is made absolute, so that SQLite cannot take it for a special name such as
/// `:memory:`.
fn connect(path: &Path) -> Result<Connection, StorageFault> {
    let path = std::path::absolute(path)?;
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE;
    // `unix-excl` locks out every other program, and keeps the log's index in memory instead of in a third file.
    let connection = if cfg!(unix) {
        Connection::open_with_flags_and_vfs(path, flags, c"unix-excl")?
    } else {
        Connection::open_with_flags(path, flags)?
    };
    connection.busy_timeout(Duration::ZERO)?;
    Ok(connection)
}

/// Opens a file as immutable. That works in a read-only place, where not even a log can be made.
fn connect_immutable(path: &Path) -> Result<Connection, StorageFault> {
    let escaped: String = std::path::absolute(path)?
        .as_os_str()
        .as_encoded_bytes()
        .iter()
        .map(|byte| format!("%{byte:02x}"))
        .collect();
    Ok(Connection::open_with_flags(
        format!("file:{escaped}?immutable=1"),
        OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI,
    )?)
}

/// Locks the file and returns the writer. It fails if the file has any other connection.
fn lock(path: &Path, has_log: bool) -> Result<Connection, StorageFault> {
    let connection = connect(path)?;
    if connection.is_readonly(rusqlite::MAIN_DB)? {
        return Err(StorageFault::ReadOnly);
    }
    // Closing would otherwise fold the log into a file that may not be ours.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, has_log)?;
    let connection = recognised(connection)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
    // On macOS only `fullfsync` makes the drive itself write. Other systems ignore it.
    connection
        .execute_batch("PRAGMA fullfsync = ON; PRAGMA synchronous = FULL; PRAGMA journal_mode = WAL")?;
    // A connection to a file with a log holds a shared lock from its first transaction until it is closed. So the
    // exclusive lock can be had only if there is no other, and once it is given back, ours keeps the next one out.
    for mode in ["NORMAL", "EXCLUSIVE", "NORMAL"] {
        connection.execute_batch(&format!("PRAGMA locking_mode = {mode}; BEGIN IMMEDIATE; COMMIT"))?;
    }
    connection.pragma_update(None, "journal_size_limit", IDLE_LOG)?;
    connection.busy_timeout(CHECKPOINT_PATIENCE)?;
    Ok(connection)
}

fn recognised(connection: Connection) -> Result<Connection, StorageFault> {
    let number = |pragma: &str| connection.pragma_query_value(None, pragma, |row| row.get::<_, i32>(0));
    match (number("application_id")?, number("user_version")?) {
        (APPLICATION, 1..=FORMAT) => Ok(connection),
        (APPLICATION, newer) if newer > FORMAT => Err(StorageFault::Newer),
        _ => Err(StorageFault::OtherKind),
    }
}
