//! A game in a world file: which records it is made of, and how they are read and written.

use std::fs::File;
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tempfile::TempPath;

use super::database::{Changes, Database};
use super::{Fault, draft_beside, thumbnail, with_suffix};
use crate::game::{Game, Snapshot};
use crate::toys::Toys;
use crate::world::{GENERATOR, Landform, Shelf, World};

/// Raise this when the solver's state changes in form or meaning. Older saves then open from their toys' record.
const SOLVER_LAYOUT: u32 = 2;

/// An open world file. It is locked until it is dropped.
pub struct WorldFile(Arc<Database>);

/// What a list of worlds shows.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Label {
    pub name: String,
    /// Seconds since 1970.
    pub saved_at: u64,
}

#[derive(Serialize, Deserialize)]
struct Ground {
    generator: u32,
    landform: Landform,
    seed: u64,
    digest: u64,
}

/// Says what a save has kept, so that the game need not keep it in memory.
pub struct Receipt {
    saved: World,
    shelf: Arc<Shelf>,
    digest: u64,
}

impl Receipt {
    pub fn hand_to(self, game: &mut Game) {
        game.world_mut().note_saved(&self.saved, self.shelf, self.digest);
    }
}

impl WorldFile {
    pub fn open(path: &Path) -> Result<Self, Fault> {
        Database::open(path).map(|database| Self(Arc::new(database)))
    }

    /// The file appears whole, with its first save in it, or not at all.
    pub fn create(path: &Path, name: &str, snapshot: &Snapshot) -> Result<(Self, Receipt), Fault> {
        let draft = draft_beside(path)?.into_temp_path();
        let receipt = Self(Arc::new(Database::create(&draft)?)).save(name, snapshot)?;
        File::options().write(true).open(&draft)?.sync_all()?;
        // An empty file is what a script gets when it asks for a temporary name.
        if path.metadata().is_ok_and(|file| file.len() == 0) {
            std::fs::remove_file(path)?;
        }
        if !path.exists() {
            // The log of a world that was once here must not be played into this one.
            std::fs::remove_file(with_suffix(path, "-wal")).ok();
        }
        draft.persist_noclobber(path).map_err(|error| error.error)?;
        let file = Self::open(path)?;
        let shelf = file.shelf();
        Ok((file, Receipt { shelf, ..receipt }))
    }

    /// Reads no chunks: they are fetched as they are needed.
    pub fn load(&self) -> Result<Game, Fault> {
        // The number comes first, as a newer generator's landform is a word that this version does not know.
        if self.json::<serde_json::Value>("ground")?["generator"].as_u64() > Some(GENERATOR.into()) {
            return Err(Fault::Newer);
        }
        let Ground { landform, seed, digest, .. } = self.json("ground")?;
        let roster = rmp_serde::from_slice(&self.0.record("toys")?)
            .map_err(|error| Fault::Damaged(error.to_string()))?;
        let solver =
            self.0.record("solver").ok().and_then(|blob| {
                rmp_serde::from_slice(blob.strip_prefix(&SOLVER_LAYOUT.to_le_bytes())?).ok()
            });
        Ok(Game::resume(Snapshot {
            world: World::reopened(landform, seed, self.shelf(), digest),
            progress: self.json("progress")?,
            toys: Toys::recall(roster, solver),
        }))
    }

    /// The snapshot must be of this file's game, or of a new one, which then replaces it.
    pub fn save(&self, name: &str, Snapshot { world, progress, toys }: &Snapshot) -> Result<Receipt, Fault> {
        let ((landform, seed), digest) = (world.origins(), world.digest());
        let saved_at = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let mut solver = SOLVER_LAYOUT.to_le_bytes().to_vec();
        rmp_serde::encode::write(&mut solver, &toys.physics).expect("the state is plain data");
        self.0.write(Changes {
            starts_over: world.shelf().is_none(),
            chunks: world.unsaved().collect(),
            records: vec![
                ("label", json(&Label { name: name.to_owned(), saved_at })),
                ("ground", json(&Ground { generator: landform.generator(), landform, seed, digest })),
                ("progress", json(progress)),
                ("toys", rmp_serde::to_vec_named(&toys.roster()).expect("the state is plain data")),
                ("solver", solver),
            ],
        })?;
        Ok(Receipt {
            saved: world.clone(),
            shelf: world.shelf().cloned().unwrap_or_else(|| self.shelf()),
            digest,
        })
    }

    pub fn label(&self) -> Result<Label, Fault> {
        self.json("label")
    }

    pub fn rename(&self, name: &str) -> Result<(), Fault> {
        self.write_one("label", json(&Label { name: name.to_owned(), ..self.label()? }))
    }

    /// Rows of red, green and blue.
    pub fn thumbnail(&self) -> Option<Vec<u8>> {
        thumbnail::unpack(&self.0.record("thumbnail").ok()?)
    }

    pub fn take_thumbnail(&self, snapshot: &Snapshot) -> Result<(), Fault> {
        self.write_one("thumbnail", thumbnail::take(&snapshot.world, &snapshot.progress.player))
    }

    /// Fails if any part of the file is damaged.
    pub fn verify(&self) -> Result<(), Fault> {
        self.load().and_then(|_| self.0.verify())
    }

    /// Replaces whatever is there, in one step.
    pub fn copy_to(&self, path: &Path) -> Result<(), Fault> {
        Ok(self.copy_beside(path)?.persist(path).map_err(|error| error.error)?)
    }

    /// Writes the file again if it has been moved or deleted while open, as saves would otherwise go nowhere.
    pub fn stay_at(&self, path: &Path) -> Result<(), Fault> {
        if path.exists() { Ok(()) } else { self.0.return_to(path, self.copy_beside(path)?) }
    }

    fn copy_beside(&self, path: &Path) -> Result<TempPath, Fault> {
        let draft = draft_beside(path)?.into_temp_path();
        self.0.copy_into(&draft)?;
        File::options().write(true).open(&draft)?.sync_all()?;
        Ok(draft)
    }

    fn shelf(&self) -> Arc<Shelf> {
        Arc::new(Shelf::new(self.0.clone()))
    }

    fn json<T: DeserializeOwned>(&self, name: &str) -> Result<T, Fault> {
        serde_json::from_slice(&self.0.record(name)?).map_err(|error| Fault::Damaged(error.to_string()))
    }

    fn write_one(&self, name: &'static str, data: Vec<u8>) -> Result<(), Fault> {
        self.0.write(Changes { records: vec![(name, data)], ..Changes::default() })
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
