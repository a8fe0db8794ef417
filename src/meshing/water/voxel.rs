//! What the mesher of water knows of one cell.

use glam::Vec2;

use crate::world::{Block, CURRENT_STEP, WaterSample};

/// Water that is shallower than this is not drawn, in m. It is the depth of the film that a flood leaves behind.
const DAMP: f32 = 1.0 / 200.0;
/// A fall is drawn from this share of a cell. One spout gives that over a lip that is 50 blocks wide.
const TRICKLE: f32 = 1.0 / 1000.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum VoxelKind {
    #[default]
    Dry,
    /// Water that something bears.
    Pool,
    Fall,
    /// A block that holds water, and hides it.
    Wall,
    /// One that holds water and lets it be seen, such as glass or a shape.
    Screen,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct WaterVoxel {
    /// The share of the cell that water fills, in 65,535ths.
    level: u16,
    current: [i8; 2],
    pub kind: VoxelKind,
    /// Whether its water is not as the stored block says.
    pub has_moved: bool,
}

impl WaterVoxel {
    pub const STILL: Self = Self { level: u16::MAX, ..Self::of_kind(VoxelKind::Pool) };

    pub const fn of_kind(kind: VoxelKind) -> Self {
        Self { level: 0, current: [0; 2], kind, has_moved: false }
    }

    pub fn of_block(block: Block) -> Self {
        match block {
            Block::WATER => Self::STILL,
            _ if block.is_opaque() => Self::of_kind(VoxelKind::Wall),
            _ if block.admits_water() => Self::default(),
            _ => Self::of_kind(VoxelKind::Screen),
        }
    }

    #[inline]
    pub fn of_sample(WaterSample { depth, current, is_falling }: WaterSample) -> Self {
        let kind = match is_falling {
            true if depth >= TRICKLE => VoxelKind::Fall,
            false if depth >= DAMP => VoxelKind::Pool,
            _ => VoxelKind::Dry,
        };
        let current = (current / CURRENT_STEP).to_array().map(|steps| steps as i8);
        Self { level: (depth * f32::from(u16::MAX)) as u16, current, kind, has_moved: true }
    }

    /// The share of the cell that water fills. A dry cell may have a little.
    #[inline]
    pub fn depth(self) -> f32 {
        f32::from(self.level) / f32::from(u16::MAX)
    }

    /// The velocity along X and Z, in m/s.
    #[inline]
    pub fn current(self) -> Vec2 {
        Vec2::from(self.current.map(f32::from)) * CURRENT_STEP
    }

    #[inline]
    pub fn is_full(self) -> bool {
        self.level == u16::MAX
    }

    #[inline]
    pub fn is_pool(self) -> bool {
        self.kind == VoxelKind::Pool
    }

    #[inline]
    pub fn is_fall(self) -> bool {
        self.kind == VoxelKind::Fall
    }

    #[inline]
    pub fn is_wet(self) -> bool {
        matches!(self.kind, VoxelKind::Pool | VoxelKind::Fall)
    }

    #[inline]
    pub fn is_closed(self) -> bool {
        matches!(self.kind, VoxelKind::Wall | VoxelKind::Screen)
    }
}
