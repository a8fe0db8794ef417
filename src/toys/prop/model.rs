//! The blocks of a prop, with all that follows from them. Props that are alike share one model.

use std::sync::{Arc, LazyLock, Mutex, OnceLock, Weak};

use glam::{DVec3, IVec3, Vec3A};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::damage::strength;
use super::switching::PropWiring;
use crate::math::{BlockBox, BlockPos};
use crate::physics::{LatticeShape, RigidShape};
use crate::task::locked;
use crate::toys::ToyLimit;
use crate::world::{Block, Cell, Model, Signals};

/// One prop has at most this many blocks.
pub(crate) const BLOCKS_IN_A_PROP: usize = 65_536;
/// It is at most this many blocks wide, high and deep.
pub(crate) const PROP_WIDTH: i32 = 256;

/// Every model that is in use, by its digest. It only saves time and memory, and never changes a result.
static IN_USE: LazyLock<Mutex<FxHashMap<u64, Weak<PropModel>>>> = LazyLock::new(Mutex::default);

#[derive(Debug)]
pub(crate) struct PropModel {
    /// The lowest corner of their box is the origin.
    pub blocks: Model,
    /// The size of one block, in metres.
    pub scale: f32,
    pub shape: Arc<RigidShape>,
    /// It is made when a prop of this model is first soft.
    lattice: OnceLock<Arc<LatticeShape>>,
    /// Two models that agree in this are the same.
    pub digest: u64,
    /// The kind of block that it has the most of, which is what it sounds like.
    pub material: Block,
    /// The [`strength`] of its weakest block.
    pub least_strength: f32,
    pub wiring: Arc<PropWiring>,
    /// The digest that it has without signals.
    digest_at_rest: u64,
}

/// The model of some cells, and where its lowest corner was among them.
#[derive(Clone, Debug)]
pub(crate) struct LoosePiece {
    pub model: Arc<PropModel>,
    pub corner: BlockPos,
}

/// A model as world files hold it.
#[derive(Serialize, Deserialize)]
pub(crate) struct PropModelRecord {
    blocks: Model,
    scale: f32,
    is_ball: bool,
    #[serde(default, skip_serializing_if = "Signals::is_empty")]
    signals: Signals,
}

impl PropModel {
    /// Makes the model of some cells, leaving out any water.
    pub fn of(mut cells: Vec<Cell>, scale: f32, is_ball: bool) -> Result<LoosePiece, ToyLimit> {
        cells.retain(|&(_, block)| block != Block::WATER);
        cells.iter_mut().for_each(|(_, block)| *block = block.at_rest());
        let extent = cells.iter().map(|&(pos, _)| BlockBox::from(pos)).reduce(BlockBox::union);
        let extent = extent
            .filter(|_| cells.iter().any(|(_, block)| block.is_solid()))
            .ok_or(ToyLimit::NothingSolid)?;
        if cells.len() > BLOCKS_IN_A_PROP {
            return Err(ToyLimit::BlocksInAProp);
        } else if extent.size().max_element() > PROP_WIDTH {
            return Err(ToyLimit::PropWidth);
        }
        cells.iter_mut().for_each(|(pos, _)| pos.0 -= extent.min().0);
        cells.sort_unstable_by_key(|(BlockPos(at), _)| at.y << 16 | at.z << 8 | at.x);

        let digest = digest_of(&cells, scale, is_ball);
        let known = locked(&IN_USE).get(&digest).and_then(Weak::upgrade);
        let model = known.unwrap_or_else(|| Self::new(&cells, scale, is_ball, digest).share());
        Ok(LoosePiece { model, corner: extent.min() })
    }

    /// Makes the model of a clipboard's blocks.
    pub fn copied(blocks: &Model, scale: f32) -> Result<Arc<Self>, ToyLimit> {
        let cells = blocks.cells().filter(|&(_, block)| block != Block::WATER).take(BLOCKS_IN_A_PROP + 1);
        Ok(Self::of(cells.collect(), scale, false)?.model)
    }

    fn new(cells: &[Cell], scale: f32, is_ball: bool, digest: u64) -> Self {
        let blocks =
            Model::build(|builder| cells.iter().try_for_each(|&(pos, block)| builder.put(pos, block)));
        let blocks = blocks.expect("a prop's limits are below a model's");
        let shape = RigidShape::of(&blocks, scale).expect("some block is solid");
        let mut tally: FxHashMap<Block, usize> = FxHashMap::default();
        cells
            .chunk_by(|a, b| a.1 == b.1)
            .for_each(|run| *tally.entry(run[0].1.kind()).or_default() += run.len());
        Self {
            blocks,
            scale,
            shape: if is_ball { shape.rounded() } else { shape }.into(),
            lattice: OnceLock::new(),
            digest,
            material: tally
                .iter()
                .max_by_key(|&(kind, count)| (count, kind.index()))
                .map_or(Block::STONE, |most| *most.0),
            least_strength: tally.into_keys().map(strength).fold(f32::INFINITY, f32::min),
            wiring: PropWiring::of(cells).into(),
            digest_at_rest: digest,
        }
    }

    /// The same blocks under other signals. Unless those move a door, the two models share their shapes.
    pub(super) fn under(&self, signals: Signals) -> Arc<Self> {
        let bytes = rmp_serde::to_vec(&(self.digest_at_rest, &signals)).expect("signals are plain data");
        let digest = if signals.is_empty() { self.digest_at_rest } else { xxh3_64(&bytes) };
        let known = locked(&IN_USE).get(&digest).and_then(Weak::upgrade);
        known.unwrap_or_else(|| {
            let (is_swung, blocks) = (self.is_swung_by(&signals), self.blocks.with_signals(signals));
            let (shape, lattice) = match is_swung.then(|| RigidShape::of(&blocks, self.scale)).flatten() {
                Some(shape) => (shape.into(), OnceLock::new()),
                None => (self.shape.clone(), self.lattice.clone()),
            };
            Self { blocks, shape, lattice, digest, wiring: self.wiring.clone(), ..*self }.share()
        })
    }

    fn share(self) -> Arc<Self> {
        let (model, mut in_use) = (Arc::new(self), locked(&IN_USE));
        // The models that have gone are swept out whenever the table would otherwise have to grow.
        if in_use.len() == in_use.capacity() {
            in_use.retain(|_, model| model.strong_count() > 0);
        }
        in_use.insert(model.digest, Arc::downgrade(&model));
        model
    }

    pub fn lattice(&self) -> &Arc<LatticeShape> {
        self.lattice.get_or_init(|| LatticeShape::of(&self.blocks, self.scale, &self.shape).into())
    }

    pub fn count(&self) -> usize {
        self.blocks.count() as usize
    }

    /// The size of its box, in metres.
    pub fn size(&self) -> DVec3 {
        self.blocks.size().as_dvec3() * f64::from(self.scale)
    }

    /// All of it is within this distance of the middle of its box, in metres.
    pub fn outer_radius(&self) -> f32 {
        if self.shape.is_ball() { self.shape.radius } else { self.size().length() as f32 / 2.0 }
    }

    /// Roughly the memory of some props' models, in bytes. Each comes with whether its prop is soft, and so needs its
    /// lattice. A model or a lattice counts once, and not at all if the `shared` props have it.
    pub fn bytes_of_distinct<'m>(
        models: impl IntoIterator<Item = (&'m Self, bool)>,
        shared: impl IntoIterator<Item = (&'m Self, bool)>,
    ) -> usize {
        let (mut blocks, mut lattices) = (FxHashSet::default(), FxHashSet::default());
        let mut count = |(model, is_soft): (&Self, bool)| {
            let own =
                if blocks.insert(model.digest) { model.blocks.bytes() + model.shape.bytes() } else { 0 };
            own + if is_soft && lattices.insert(model.digest) { model.lattice().bytes() } else { 0 }
        };
        shared.into_iter().for_each(|model| _ = count(model));
        models.into_iter().map(count).sum()
    }

    pub fn to_record(&self) -> PropModelRecord {
        PropModelRecord {
            blocks: self.blocks.clone(),
            scale: self.scale,
            is_ball: self.shape.is_ball(),
            signals: self.blocks.signals().clone(),
        }
    }
}

impl LoosePiece {
    /// Its centre of mass, from the corner of the blocks that it came from, in metres.
    pub fn centre(&self) -> Vec3A {
        self.corner.0.as_vec3a() * self.model.scale + self.model.shape.centre
    }
}

impl PropModelRecord {
    pub fn into_model(self) -> Result<Arc<PropModel>, ToyLimit> {
        let cells = self.blocks.cells().take(BLOCKS_IN_A_PROP + 1).collect();
        Ok(PropModel::of(cells, super::Prop::built(self.scale).scale(), self.is_ball)?
            .model
            .under(self.signals))
    }
}

fn digest_of(cells: &[Cell], scale: f32, is_ball: bool) -> u64 {
    let mut bytes = [&scale.to_le_bytes()[..], &[u8::from(is_ball)]].concat();
    for &(BlockPos(IVec3 { x, y, z }), block) in cells {
        bytes.extend([x as u8, y as u8, z as u8]);
        bytes.extend(block.digest_words().map(u16::to_le_bytes).as_flattened());
    }
    xxh3_64(&bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_memory_of_a_rigid_prop_is_the_same_once_another_like_it_has_been_soft() {
        let cells = (0..7).map(|x| (BlockPos::new(x, 0, x / 2), Block::BRICK)).collect();
        let model = PropModel::of(cells, 1.0, false).unwrap().model;
        let bytes = |is_soft| PropModel::bytes_of_distinct([(&*model, is_soft); 2], []);
        let [before, soft, after] = [false, true, false].map(bytes);
        assert_eq!((after, soft), (before, before + model.lattice().bytes()));
        assert_eq!(PropModel::bytes_of_distinct([(&*model, true)], [(&*model, false)]), soft - before);
    }
}
