//! The SQLite side of a world file: opening and locking it, and its three tables.

use std::path::Path;
use std::sync::Mutex;
use std::time::Duration;

use glam::IVec3;
use rusqlite::config::DbConfig;
use rusqlite::{Connection, OpenFlags, OptionalExtension, params};
use rustc_hash::FxHashSet;
use tempfile::TempPath;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::chunk_blob::BlockNames;
use super::{Fault, with_suffix};
use crate::math::ChunkPos;
use crate::world::{Archive, Chunk, locked};

/// "SQBX".
const APPLICATION: i32 = 0x5351_4258;
const FORMAT: i32 = 1;

const TABLES: &str = "
    CREATE TABLE records (name TEXT PRIMARY KEY, checksum INTEGER NOT NULL, data BLOB NOT NULL);
    CREATE TABLE blocks (number INTEGER PRIMARY KEY, name TEXT NOT NULL);
    CREATE TABLE chunks (
        x INTEGER, z INTEGER, y INTEGER, checksum INTEGER NOT NULL, data BLOB NOT NULL, PRIMARY KEY (x, z, y)
    );";

/// An open and locked file, shared by whoever saves it and whoever reads its chunks.
pub struct Database {
    /// None once it is closed.
    connection: Mutex<Option<Connection>>,
    blocks: BlockNames,
    /// The chunks that it has. Asking for any other never waits for a save.
    stored: Mutex<FxHashSet<ChunkPos>>,
}

/// One save.
#[derive(Default)]
pub struct Changes<'a> {
    /// Whether the file's chunks are another world's, and must go.
    pub starts_over: bool,
    /// None is a chunk that is back as the terrain made it.
    pub chunks: Vec<(ChunkPos, Option<&'a Chunk>)>,
    pub records: Vec<(&'static str, Vec<u8>)>,
}

impl Database {
    /// Makes a world file of an empty file.
    pub fn create(path: &Path) -> Result<Self, Fault> {
        let connection = connect(path)?;
        // Until the file is moved into place nothing depends on it, so it needs no journal.
        connection.execute_batch(&format!(
            "PRAGMA journal_mode = OFF; PRAGMA application_id = {APPLICATION}; PRAGMA user_version = {FORMAT}; {TABLES}"
        ))?;
        Ok(Self {
            connection: Mutex::new(Some(connection)),
            blocks: BlockNames::new(Vec::new()),
            stored: Mutex::default(),
        })
    }

    /// A file that is refused is left untouched. One that cannot be written is opened all the same, and its saves fail.
    pub fn open(path: &Path) -> Result<Self, Fault> {
        if !path.metadata()?.is_file() {
            return Err(Fault::OtherKind);
        }
        let has_log = with_suffix(path, "-wal").exists();
        let connection = match lock(path, has_log) {
            Err(Fault::ReadOnly) if !has_log => recognised(connect_frozen(path)?)?,
            locked => locked?,
        };
        let names = connection
            .prepare("SELECT name FROM blocks ORDER BY number")?
            .query_map([], |row| row.get(0))?
            .collect::<Result<_, _>>()?;
        let stored: FxHashSet<ChunkPos> = connection
            .prepare("SELECT x, y, z FROM chunks ORDER BY x, z, y")?
            .query_map([], |row| Ok(ChunkPos(IVec3::new(row.get(0)?, row.get(1)?, row.get(2)?))))?
            .collect::<Result<_, _>>()?;
        let roll = roll(&stored);
        let database = Self {
            connection: Mutex::new(Some(connection)),
            blocks: BlockNames::new(names),
            stored: Mutex::new(stored),
        };
        // A chunk that has gone missing would be taken for untouched terrain.
        if database.record("roll")? != roll {
            return Err(Fault::Damaged("some of its blocks are missing".to_owned()));
        }
        Ok(database)
    }

    /// Carries on in a new copy at a path, when the file has been moved or deleted from there.
    pub fn return_to(&self, path: &Path, copy: TempPath) -> Result<(), Fault> {
        let mut connection = locked(&self.connection);
        connection.take();
        std::fs::remove_file(with_suffix(path, "-wal")).ok();
        copy.persist(path).map_err(|error| error.error)?;
        *connection = Some(lock(path, false)?);
        Ok(())
    }

    /// Lets go of the file, whoever still has a share in it.
    pub fn close(&self) {
        locked(&self.connection).take();
    }

    pub fn record(&self, name: &str) -> Result<Vec<u8>, Fault> {
        let row = self.with(|sql| {
            sql.query_row("SELECT checksum, data FROM records WHERE name = ?", [name], checked_data)
                .optional()
        })?;
        let whole = row.filter(|(checksum, data)| *checksum == xxh3_64(data).cast_signed());
        whole
            .map(|(_, data)| data)
            .ok_or_else(|| Fault::Damaged(format!("its record '{name}' cannot be read")))
    }

    /// All in one transaction. Records that are as they were are not written.
    pub fn write(&self, Changes { starts_over, chunks, mut records }: Changes) -> Result<(), Fault> {
        let mut stored = if starts_over { FxHashSet::default() } else { locked(&self.stored).clone() };
        for (pos, chunk) in &chunks {
            _ = if chunk.is_some() { stored.insert(*pos) } else { stored.remove(pos) };
        }
        records.push(("roll", roll(&stored)));
        let blobs: Vec<(ChunkPos, Option<Vec<u8>>)> = chunks
            .into_iter()
            .map(|(pos, chunk)| (pos, chunk.map(|chunk| self.blocks.encode(chunk))))
            .collect();
        self.with(|sql| {
            let save = sql.transaction()?;
            for (number, name) in (0_i64..).zip(&self.blocks.names) {
                save.prepare("INSERT OR IGNORE INTO blocks VALUES (?, ?)")?.execute(params![number, name])?;
            }
            if starts_over {
                save.execute("DELETE FROM chunks", [])?;
            }
            for (pos @ ChunkPos(IVec3 { x, y, z }), blob) in blobs {
                match blob {
                    Some(blob) => save.prepare("INSERT OR REPLACE INTO chunks VALUES (?, ?, ?, ?, ?)")?.execute(params![x, z, y, checksum(pos, &blob), blob])?,
                    None => save.prepare("DELETE FROM chunks WHERE (x, z, y) = (?, ?, ?)")?.execute([x, z, y])?,
                };
            }
            for (name, data) in records {
                let upsert = "INSERT INTO records VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET checksum = ?2, data = ?3 WHERE checksum != ?2";
                save.prepare(upsert)?.execute(params![name, xxh3_64(&data).cast_signed(), data])?;
            }
            save.commit() })?;
        *locked(&self.stored) = stored;
        Ok(())
    }

    /// Reads every chunk.
    pub fn verify(&self) -> Result<(), Fault> {
        let stored = locked(&self.stored).clone();
        let whole = stored
            .into_iter()
            .all(|pos| self.chunk(pos).is_ok_and(|chunk| chunk.is_some_and(|chunk| !chunk.is_damaged())));
        if whole { Ok(()) } else { Err(Fault::Damaged("some of its blocks cannot be read".to_owned())) }
    }

    /// Copies the last save into an empty file.
    pub fn copy_into(&self, path: &Path) -> Result<(), Fault> {
        let path = std::path::absolute(path)?;
        self.with(|sql| {
            sql.execute("VACUUM INTO CAST(? AS TEXT)", [path.as_os_str().as_encoded_bytes()]).map(drop)
        })
    }

    fn with<T>(&self, work: impl FnOnce(&mut Connection) -> rusqlite::Result<T>) -> Result<T, Fault> {
        Ok(work(locked(&self.connection).as_mut().ok_or(Fault::Other("the world is closed".to_owned()))?)?)
    }
}

impl Archive for Database {
    fn chunk(&self, pos @ ChunkPos(IVec3 { x, y, z }): ChunkPos) -> Result<Option<Chunk>, &'static str> {
        if !locked(&self.stored).contains(&pos) {
            return Ok(None);
        }
        let select = "SELECT checksum, data FROM chunks WHERE (x, z, y) = (?, ?, ?)";
        let row = self.with(|sql| sql.query_row(select, [x, z, y], checked_data).optional());
        match row.map_err(|_| "the file cannot be read there")? {
            // A save has just put it back as the terrain made it.
            None => Ok(None),
            Some((sum, blob)) if sum == checksum(pos, &blob) => {
                self.blocks.decode(&blob).map(Some).ok_or("it is not a chunk")
            }
            Some(_) => Err("its checksum is wrong"),
        }
    }
}

/// A digest of which chunks there are.
fn roll(stored: &FxHashSet<ChunkPos>) -> Vec<u8> {
    stored.iter().map(|&pos| place_hash(pos)).fold(0, u64::wrapping_add).to_le_bytes().to_vec()
}

fn place_hash(pos: ChunkPos) -> u64 {
    xxh3_64(pos.0.to_array().map(i32::to_le_bytes).as_flattened())
}

fn checked_data(row: &rusqlite::Row) -> rusqlite::Result<(i64, Vec<u8>)> {
    Ok((row.get(0)?, row.get(1)?))
}

/// It covers the chunk's place too.
fn checksum(pos: ChunkPos, blob: &[u8]) -> i64 {
    xxh3_64_with_seed(blob, place_hash(pos)).cast_signed()
}

/// The path is made absolute, so that SQLite cannot take it for one of its special names.
fn connect(path: &Path) -> Result<Connection, Fault> {
    let connection =
        Connection::open_with_flags(std::path::absolute(path)?, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
    connection.busy_timeout(Duration::ZERO)?;
    Ok(connection)
}

/// For a file in a place where not even a log can be made.
fn connect_frozen(path: &Path) -> Result<Connection, Fault> {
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

fn lock(path: &Path, has_log: bool) -> Result<Connection, Fault> {
    let connection = connect(path)?;
    if connection.is_readonly(rusqlite::MAIN_DB)? {
        return Err(Fault::ReadOnly);
    }
    // Closing would otherwise fold the log into a file that may not be ours.
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, has_log)?;
    connection.execute_batch("PRAGMA locking_mode = EXCLUSIVE")?;
    let connection = recognised(connection)?;
    connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, false)?;
    connection
        .execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; BEGIN IMMEDIATE; COMMIT")?;
    Ok(connection)
}

fn recognised(connection: Connection) -> Result<Connection, Fault> {
    let number = |pragma: &str| connection.pragma_query_value(None, pragma, |row| row.get::<_, i32>(0));
    match (number("application_id")?, number("user_version")?) {
        (APPLICATION, FORMAT) => Ok(connection),
        (APPLICATION, newer) if newer > FORMAT => Err(Fault::Newer),
        _ => Err(Fault::OtherKind),
    }
}
