//! Saves a game as the records of a world file, and loads it from them.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tempfile::TempPath;

use super::connection::FORMAT;
use super::database::{Database, WriteBatch};
use super::zlib::{deflated, inflated};
use super::{StorageFault, draft_beside, folder_of, thumbnail, with_suffix};
use crate::game::{Game, Snapshot};
use crate::task::Task;
use crate::toys::Toys;
use crate::world::{GENERATOR, Landform, SavedChunks, Water, World};

/// Raise this when the solver's state changes in form or meaning. Older saves then open from their toys' record.
const SOLVER_LAYOUT: u32 = 2;

/// The record of the water unpacks to fewer bytes than this.
const LARGEST_WATER: u64 = 1 << 30;

const SOLVER_DAMAGED: &str = "this world's record 'solver' is damaged (its checksum is wrong), so its toys start awake \
    from where they were; nothing else is lost";

/// An open world file. It is locked until it is dropped.
pub struct WorldFile(Arc<Database>);

/// The record that the list of worlds shows.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WorldLabel {
    pub name: String,
    /// When the world was saved, in seconds since 1970.
    pub saved_at: u64,
}

#[derive(Serialize, Deserialize)]
struct GroundRecord {
    generator: u32,
    landform: Landform,
    seed: u64,
    digest: u64,
}

/// Tells the game which chunks a save has written, so that it need not keep them in memory.
pub struct SaveReceipt {
    saved: World,
    saved_chunks: Arc<SavedChunks>,
}

impl SaveReceipt {
    pub fn hand_to(self, game: &mut Game) {
        game.world_mut().note_saved(&self.saved, self.saved_chunks);
    }
}

impl WorldFile {
    pub fn open(path: &Path) -> Result<Self, StorageFault> {
        Database::open(path).map(|database| Self(Arc::new(database)))
    }

    /// Creates a file with its first save in it. The file appears whole or not at all.
    pub fn create(
        path: &Path,
        name: &str,
        snapshot: &Snapshot,
        task: &Task,
    ) -> Result<(Self, SaveReceipt), StorageFault> {
        let draft = draft_beside(path)?.into_temp_path();
        let receipt = Self(Arc::new(Database::create(&draft)?)).save(name, snapshot, task)?;
        File::options().write(true).open(&draft)?.sync_all()?;
        // A shell script that asks for a temporary name gets an empty file, which may be replaced.
        if path.metadata().is_ok_and(|file| file.len() == 0) {
            std::fs::remove_file(path)?;
        }
        if !path.exists() {
            // A log that an earlier world left at this path must not be replayed into the new one.
            std::fs::remove_file(with_suffix(path, "-wal")).ok();
        }
        draft.persist_noclobber(path).map_err(|error| error.error)?;
        let file = Self::open(path)?;
        let saved_chunks = file.saved_chunks();
        Ok((file, SaveReceipt { saved_chunks, ..receipt }))
    }

    /// Loads the game, and returns it with any message for the player. It reads no chunks: the world fetches them from
    /// the file as it needs them.
    pub fn load(&self) -> Result<(Game, Option<&'static str>), StorageFault> {
        // The generator's number is checked first, since a newer generator's landform would fail to parse.
        if self.json::<serde_json::Value>("ground")?["generator"].as_u64() > Some(GENERATOR.into()) {
            return Err(StorageFault::Newer);
        }
        let GroundRecord { landform, seed, digest, .. } = self.json("ground")?;
        let toys = rmp_serde::from_slice(&self.0.record("toys")?)
            .map_err(|error| StorageFault::Damaged(error.to_string()))?;
        let models = self.0.optional_record("models")?.map(|blob| rmp_serde::from_slice(&blob)).transpose();
        let models = models.map_err(|error| StorageFault::Damaged(error.to_string()))?.unwrap_or_default();
        let solver = self.0.optional_record("solver");
        let remark = solver.is_err().then_some(SOLVER_DAMAGED);
        let exact = solver
            .ok()
            .flatten()
            .and_then(|blob| rmp_serde::from_slice(blob.strip_prefix(&SOLVER_LAYOUT.to_le_bytes())?).ok());
        let game = Game::resume(Snapshot {
            world: World::reopened(landform, seed, self.saved_chunks(), digest).with_water(self.water()?),
            progress: self.json("progress")?,
            toys: Toys::from_record(toys, models, exact)
                .ok_or_else(|| StorageFault::Damaged("the blocks of a prop are missing".to_owned()))?,
        });
        Ok((game, remark))
    }

    /// Writes a snapshot. It must be of this file's game, or of a new game, which then replaces the old one.
    pub fn save(
        &self,
        name: &str,
        Snapshot { world, progress, toys }: &Snapshot,
        task: &Task,
    ) -> Result<SaveReceipt, StorageFault> {
        debug_assert!(self.format().ok().is_none_or(|format| format == FORMAT), "it must be migrated first");
        let ((landform, seed), digest) = (world.origins(), world.digest());
        let saved_at = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let mut solver = SOLVER_LAYOUT.to_le_bytes().to_vec();
        rmp_serde::encode::write(&mut solver, &toys.physics).expect("the state is plain data");
        let changes = WriteBatch {
            starts_over: world.saved_chunks().is_none(),
            chunks: world.unsaved().collect(),
            records: vec![
                ("label", json(&WorldLabel { name: name.to_owned(), saved_at })),
                ("ground", json(&GroundRecord { generator: landform.generator(), landform, seed, digest })),
                ("progress", json(progress)),
                ("toys", rmp_serde::to_vec_named(&toys.to_record()).expect("the state is plain data")),
                ("models", rmp_serde::to_vec(&toys.model_records()).expect("the state is plain data")),
                ("solver", solver),
                ("water", deflated(&rmp_serde::to_vec(world.water()).expect("the state is plain data"))),
            ],
        };
        self.0.write(changes, task)?;
        Ok(SaveReceipt {
            saved: world.clone(),
            saved_chunks: world.saved_chunks().cloned().unwrap_or_else(|| self.saved_chunks()),
        })
    }

    /// Moves every save from the log into the file itself, so that a copy of the file has them.
    pub fn checkpoint(&self) -> Result<(), StorageFault> {
        self.0.checkpoint()
    }

    /// The version of its format. It must be the current one before a snapshot is saved.
    pub fn format(&self) -> Result<i32, StorageFault> {
        self.0.format()
    }

    pub fn mark_as_current(&self) -> Result<(), StorageFault> {
        self.0.set_format(FORMAT)
    }

    /// Whether two files hold the same save. The record of the ground has a digest of the blocks.
    pub fn has_same_save_as(&self, other: &Self) -> bool {
        let is_same = |name| matches!((self.0.record(name), other.0.record(name)), (Ok(a), Ok(b)) if a == b);
        ["label", "ground", "progress", "toys"].into_iter().all(is_same)
    }

    pub fn label(&self) -> Result<WorldLabel, StorageFault> {
        self.json("label")
    }

    pub fn rename(&self, name: &str) -> Result<(), StorageFault> {
        self.write_one("label", json(&WorldLabel { name: name.to_owned(), ..self.label()? }))
    }

    /// The thumbnail's pixels, row by row, as bytes of red, green and blue.
    pub fn thumbnail(&self) -> Option<Vec<u8>> {
        thumbnail::unpack(&self.0.record("thumbnail").ok()?)
    }

    pub fn take_thumbnail(&self, snapshot: &Snapshot) -> Result<(), StorageFault> {
        self.write_one("thumbnail", thumbnail::take(&snapshot.world, &snapshot.progress.player))
    }

    /// Fails if any part of the file is damaged.
    pub fn verify(&self, task: &Task) -> Result<(), StorageFault> {
        self.load().and_then(|_| self.0.verify(task))
    }

    /// Copies the last save to a path, and replaces any file there in one step.
    pub fn copy_to(&self, path: &Path) -> Result<(), StorageFault> {
        self.copy_beside(path)?.persist(path).map_err(|error| error.error)?;
        // This makes the new name survive a power cut. Windows and some file systems cannot flush a folder.
        File::open(folder_of(path)).and_then(|folder| folder.sync_all()).ok();
        Ok(())
    }

    /// Writes the file again if it has been moved or deleted while open, as saves would otherwise go nowhere.
    pub fn stay_at(&self, path: &Path) -> Result<(), StorageFault> {
        if path.exists() { Ok(()) } else { self.0.return_to(path, self.copy_beside(path)?) }
    }

    fn copy_beside(&self, path: &Path) -> Result<TempPath, StorageFault> {
        let draft = draft_beside(path)?.into_temp_path();
        self.0.copy_into(&draft)?;
        File::options().write(true).open(&draft)?.sync_all()?;
        Ok(draft)
    }

    fn saved_chunks(&self) -> Arc<SavedChunks> {
        Arc::new(SavedChunks::new(self.0.clone()))
    }

    fn water(&self) -> Result<Water, StorageFault> {
        let Some(blob) = self.0.optional_record("water")? else { return Ok(Water::default()) };
        let water = inflated(&blob, LARGEST_WATER).and_then(|bytes| rmp_serde::from_slice(&bytes).ok());
        water.ok_or_else(|| StorageFault::Damaged("its record 'water' cannot be read".to_owned()))
    }

    fn json<T: DeserializeOwned>(&self, name: &str) -> Result<T, StorageFault> {
        serde_json::from_slice(&self.0.record(name)?)
            .map_err(|error| StorageFault::Damaged(error.to_string()))
    }

    fn write_one(&self, name: &'static str, data: Vec<u8>) -> Result<(), StorageFault> {
        self.0.write(WriteBatch { records: vec![(name, data)], ..WriteBatch::default() }, &Task::default())
    }
}

impl Drop for WorldFile {
    fn drop(&mut self) {
        self.0.close();
    }
}

fn json(record: &impl Serialize) -> Vec<u8> {
    serde_json::to_vec(record).expect("the state is plain data")
}
