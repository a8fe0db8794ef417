//! The three SQLite tables of a world file, and their checksums.

use std::path::Path;
use std::sync::Mutex;

use glam::IVec3;
use rusqlite::{Connection, OptionalExtension, params};
use rustc_hash::{FxHashMap, FxHashSet};
use tempfile::TempPath;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::chunk_blob::BlockNumbers;
use super::{StorageFault, connection, with_suffix};
use crate::math::ChunkPos;
use crate::task::{Task, locked};
use crate::world::{Block, Chunk, ChunkStore, CompressedChunk};

/// A save remembers the blobs of up to this many chunks, since a vast fill makes thousands that are alike.
const REMEMBERED_BLOBS: usize = 1024;

const TABLES: &str = "
    CREATE TABLE records (name TEXT PRIMARY KEY, checksum INTEGER NOT NULL, data BLOB NOT NULL);
    CREATE TABLE blocks (number INTEGER PRIMARY KEY, name TEXT NOT NULL);
    CREATE TABLE chunks (
        x INTEGER, z INTEGER, y INTEGER, checksum INTEGER NOT NULL, data BLOB NOT NULL, PRIMARY KEY (x, z, y)
    );";

/// An open and locked file. The thread that saves it and the threads that read its chunks all share it.
pub struct Database {
    /// The connection for saves and copies, which may hold it for a long time.
    writer: SharedConnection,
    /// The connection that reads the game's chunks. It is held for one row at a time.
    reader: SharedConnection,
    blocks: BlockNumbers,
    /// The positions of the chunks that the file has.
    stored: Mutex<FxHashSet<ChunkPos>>,
}

/// A connection that threads take turns with. It is none once the file is closed.
struct SharedConnection(Mutex<Option<Connection>>);

impl SharedConnection {
    fn with<T>(
        &self,
        work: impl FnOnce(&mut Connection) -> Result<T, StorageFault>,
    ) -> Result<T, StorageFault> {
        work(locked(&self.0).as_mut().ok_or_else(|| StorageFault::Other("the world is closed".to_owned()))?)
    }
}

/// Everything that one transaction writes.
#[derive(Default)]
pub struct WriteBatch<'a> {
    /// Whether the file's chunks belong to another world and must be deleted.
    pub starts_over: bool,
    /// The chunks to write. A chunk that is none matches the terrain again, and its row is deleted.
    pub chunks: Vec<(ChunkPos, Option<&'a CompressedChunk>)>,
    pub records: Vec<(&'static str, Vec<u8>)>,
}

impl Database {
    /// Turns an empty file into a world file. It can be saved to, but it must be opened again before a game can read
    /// it.
    pub fn create(path: &Path) -> Result<Self, StorageFault> {
        let writer = connection::create(path)?;
        writer.execute_batch(TABLES)?;
        Ok(Self {
            writer: SharedConnection(Mutex::new(Some(writer))),
            reader: SharedConnection(Mutex::new(None)),
            blocks: BlockNumbers::default(),
            stored: Mutex::default(),
        })
    }

    pub fn open(path: &Path) -> Result<Self, StorageFault> {
        if !path.metadata()?.is_file() {
            return Err(StorageFault::OtherKind);
        }
        let [writer, reader] = connection::open(path)?;
        let names = reader
            .prepare("SELECT name FROM blocks ORDER BY number")?
            .query_map([], |row| row.get(0))?
            .collect::<Result<_, _>>()?;
        let stored: FxHashSet<ChunkPos> = reader
            .prepare("SELECT x, y, z FROM chunks ORDER BY x, z, y")?
            .query_map([], |row| Ok(ChunkPos(IVec3::new(row.get(0)?, row.get(1)?, row.get(2)?))))?
            .collect::<Result<_, _>>()?;
        let roll = roll(&stored);
        let database = Self {
            writer: SharedConnection(Mutex::new(Some(writer))),
            reader: SharedConnection(Mutex::new(Some(reader))),
            blocks: BlockNumbers::new(names)?,
            stored: Mutex::new(stored),
        };
        // A chunk that has gone missing would be taken for untouched terrain.
        if database.record("roll")? != roll {
            return Err(StorageFault::Damaged("some of its blocks are missing".to_owned()));
        }
        Ok(database)
    }

    /// Puts a copy at the path and switches to it. This is for a file that was moved or deleted while it was open.
    pub fn return_to(&self, path: &Path, copy: TempPath) -> Result<(), StorageFault> {
        let mut writer = locked(&self.writer.0);
        let mut reader = locked(&self.reader.0);
        (*reader, *writer) = (None, None);
        std::fs::remove_file(with_suffix(path, "-wal")).ok();
        copy.persist(path).map_err(|error| error.error)?;
        [*writer, *reader] = connection::open(path)?.map(Some);
        Ok(())
    }

    /// Closes both connections, even if others still hold this database.
    pub fn close(&self) {
        locked(&self.reader.0).take();
        locked(&self.writer.0).take();
    }

    pub fn format(&self) -> Result<i32, StorageFault> {
        self.writer.with(|sql| Ok(sql.pragma_query_value(None, "user_version", |row| row.get(0))?))
    }

    pub fn set_format(&self, format: i32) -> Result<(), StorageFault> {
        self.writer.with(|sql| Ok(sql.pragma_update(None, "user_version", format)?))
    }

    pub fn record(&self, name: &str) -> Result<Vec<u8>, StorageFault> {
        self.optional_record(name)?.ok_or_else(|| unreadable(name))
    }

    /// Reads a record, or returns none if there is no such record. A wrong checksum is an error.
    pub fn optional_record(&self, name: &str) -> Result<Option<Vec<u8>>, StorageFault> {
        let select = "SELECT checksum, data FROM records WHERE name = ?";
        match self.writer.with(|sql| Ok(sql.query_row(select, [name], checked_data).optional()?))? {
            Some((checksum, data)) if checksum != xxh3_64(&data).cast_signed() => Err(unreadable(name)),
            row => Ok(row.map(|(_, data)| data)),
        }
    }

    /// Writes a batch in one transaction, which leaves nothing behind if it is stopped. Unchanged records are not
    /// written.
    pub fn write(
        &self,
        WriteBatch { starts_over, chunks, mut records }: WriteBatch,
        task: &Task,
    ) -> Result<(), StorageFault> {
        let mut stored = if starts_over { FxHashSet::default() } else { locked(&self.stored).clone() };
        for (pos, chunk) in &chunks {
            _ = if chunk.is_some() { stored.insert(*pos) } else { stored.remove(pos) };
        }
        records.push(("roll", roll(&stored)));
        self.writer.with(|sql| {
            let save = sql.transaction()?;
            if starts_over {
                save.execute("DELETE FROM chunks", [])?;
            }
            self.write_chunks(&save, chunks, task)?;
            let listed: u32 = save.query_row("SELECT count(*) FROM blocks", [], |row| row.get(0))?;
            for (number, name) in (listed..).zip(self.blocks.names_from(listed as usize)) {
                save.execute("INSERT INTO blocks VALUES (?, ?)", params![number, name])?;
            }
            let upsert = "INSERT INTO records VALUES (?1, ?2, ?3)
                ON CONFLICT DO UPDATE SET checksum = ?2, data = ?3 WHERE (checksum, data) != (?2, ?3)";
            for (name, data) in records {
                save.execute(upsert, params![name, xxh3_64(&data).cast_signed(), data])?;
            }
            Ok(save.commit()?)
        })?;
        *locked(&self.stored) = stored;
        Ok(())
    }

    fn write_chunks<'a>(
        &self,
        save: &Connection,
        mut chunks: Vec<(ChunkPos, Option<&'a CompressedChunk>)>,
        task: &Task,
    ) -> Result<(), StorageFault> {
        let remembered: Mutex<FxHashMap<&CompressedChunk, Vec<u8>>> = Mutex::default();
        let encode = |chunk: &'a CompressedChunk| {
            if let Some(blob) = locked(&remembered).get(chunk) {
                return blob.clone();
            }
            let blob = self.blocks.encode(&chunk.decompressed());
            let mut remembered = locked(&remembered);
            if remembered.len() < REMEMBERED_BLOBS {
                remembered.insert(chunk, blob.clone());
            }
            blob
        };
        // Writing in the order of the table's key means that each of its pages is written only once.
        chunks.sort_unstable_by_key(|(ChunkPos(pos), _)| [pos.x, pos.z, pos.y]);
        let mut insert = save.prepare("INSERT OR REPLACE INTO chunks VALUES (?, ?, ?, ?, ?)")?;
        let mut delete = save.prepare("DELETE FROM chunks WHERE (x, z, y) = (?, ?, ?)")?;
        for encoded in task.in_parallel("Saving", chunks.into_iter(), |(pos, chunk)| (pos, chunk.map(encode)))
        {
            let (pos @ ChunkPos(IVec3 { x, y, z }), blob) = encoded?;
            match blob {
                Some(blob) => insert.execute(params![x, z, y, checksum(pos, &blob), blob])?,
                None => delete.execute([x, z, y])?,
            };
        }
        Ok(())
    }

    /// Moves every save from the log into the file itself, so that a copy of the file alone has them.
    pub fn checkpoint(&self) -> Result<(), StorageFault> {
        self.writer.with(|sql| {
            let was_blocked = sql.query_row("PRAGMA wal_checkpoint(FULL)", [], |row| row.get(0))?;
            if was_blocked { Err(StorageFault::InUse) } else { Ok(()) }
        })
    }

    /// Fails if any chunk is missing, has a wrong checksum, or stands in for blocks that were lost earlier.
    pub fn verify(&self, task: &Task) -> Result<(), StorageFault> {
        let stored = locked(&self.stored).clone();
        let is_whole = |pos| {
            let palette = blob(&self.writer, pos).ok().flatten().and_then(|blob| self.blocks.palette(&blob));
            palette.is_some_and(|palette| !palette.contains(&Block::DAMAGED))
        };
        for checked in task.in_parallel("Checking", stored.into_iter(), is_whole) {
            if !checked? {
                return Err(StorageFault::Damaged("some of its blocks cannot be read".to_owned()));
            }
        }
        Ok(())
    }

    /// Copies the last save into an empty file.
    pub fn copy_into(&self, path: &Path) -> Result<(), StorageFault> {
        let path = std::path::absolute(path)?;
        let name = path.as_os_str().as_encoded_bytes();
        self.writer.with(|sql| Ok(sql.execute("VACUUM INTO CAST(? AS TEXT)", [name]).map(drop)?))
    }
}

impl ChunkStore for Database {
    fn chunk(&self, pos: ChunkPos) -> Result<Option<Chunk>, &'static str> {
        if !locked(&self.stored).contains(&pos) {
            return Ok(None);
        }
        // There is no blob if a save has just deleted the chunk because it matches the terrain again.
        blob(&self.reader, pos)?.map(|blob| self.blocks.decode(&blob).ok_or("it is not a chunk")).transpose()
    }
}

fn blob(
    link: &SharedConnection,
    pos @ ChunkPos(IVec3 { x, y, z }): ChunkPos,
) -> Result<Option<Vec<u8>>, &'static str> {
    let select = "SELECT checksum, data FROM chunks WHERE (x, z, y) = (?, ?, ?)";
    match link.with(|sql| Ok(sql.query_row(select, [x, z, y], checked_data).optional()?)) {
        Err(_) => Err("the file cannot be read there"),
        Ok(Some((sum, blob))) if sum != checksum(pos, &blob) => Err("its checksum is wrong"),
        Ok(row) => Ok(row.map(|(_, blob)| blob)),
    }
}

fn unreadable(record: &str) -> StorageFault {
    StorageFault::Damaged(format!("its record '{record}' cannot be read"))
}

/// A digest of the positions of all stored chunks.
fn roll(stored: &FxHashSet<ChunkPos>) -> Vec<u8> {
    stored.iter().map(|&pos| place_hash(pos)).fold(0, u64::wrapping_add).to_le_bytes().to_vec()
}

fn place_hash(pos: ChunkPos) -> u64 {
    xxh3_64(pos.0.to_array().map(i32::to_le_bytes).as_flattened())
}

fn checked_data(row: &rusqlite::Row) -> rusqlite::Result<(i64, Vec<u8>)> {
    Ok((row.get(0)?, row.get(1)?))
}

/// The checksum of a chunk's blob, which covers its position too.
fn checksum(pos: ChunkPos, blob: &[u8]) -> i64 {
    xxh3_64_with_seed(blob, place_hash(pos)).cast_signed()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::task::Stopped;

    const PLACE: ChunkPos = ChunkPos(IVec3::ONE);

    fn with_a_chunk_of_gold() -> (tempfile::TempDir, Database) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("world");
        std::fs::File::create(&path).unwrap();
        save(&Database::create(&path).unwrap(), Block::GOLD, &Task::default()).unwrap();
        (folder, Database::open(&path).unwrap())
    }

    fn save(database: &Database, block: Block, task: &Task) -> Result<(), StorageFault> {
        let chunk = Chunk::filled(block).compressed();
        database.write(WriteBatch { chunks: vec![(PLACE, Some(&chunk))], ..WriteBatch::default() }, task)
    }

    fn block(database: &Database) -> Option<Block> {
        database.chunk(PLACE).unwrap()?.uniform()
    }

    /// If reading waited for the save, this would never end.
    #[test]
    fn the_last_save_is_read_in_the_middle_of_the_next() {
        let (_folder, database) = with_a_chunk_of_gold();
        let seen = database.writer.with(|sql| {
            let save = sql.transaction()?;
            save.execute("DELETE FROM chunks", [])?;
            save.cache_flush()?;
            Ok(block(&database))
        });
        assert_eq!(seen.unwrap(), Some(Block::GOLD));
        save(&database, Block::BRICK, &Task::default()).unwrap();
        assert_eq!(block(&database), Some(Block::BRICK));
    }

    #[test]
    fn a_save_that_is_stopped_leaves_the_last_one() {
        let ((_folder, database), task) = (with_a_chunk_of_gold(), Task::default());
        task.stop();
        assert!(matches!(save(&database, Block::BRICK, &task), Err(StorageFault::Stopped(Stopped))));
        assert_eq!(block(&database), Some(Block::GOLD));
    }

    #[test]
    fn a_save_is_flushed_to_the_drive_itself() {
        let (_folder, database) = with_a_chunk_of_gold();
        let pragma =
            |name| database.writer.with(|sql| Ok(sql.pragma_query_value(None, name, |row| row.get(0))?));
        assert_eq!(["synchronous", "fullfsync"].map(|name| pragma(name).ok()), [Some(2), Some(1)]);
    }
}
