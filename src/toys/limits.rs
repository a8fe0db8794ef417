//! Counts the toys, and says whether a world has room for more.

use super::prop::{BLOCKS_IN_A_PROP, PROP_BLOCK_LIMIT, PROP_LIMIT, PROP_WIDTH};
use super::{JOINT_LIMIT, Mould, Prop, Toy, Toys};
use crate::physics::BodyKind;

/// A world holds at most this many fruits.
pub(crate) const FRUIT_LIMIT: usize = 20_000;
/// A world holds at most this many soft bodies.
pub(crate) const SOFT_LIMIT: usize = 500;

/// The limit that a new toy would be beyond.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ToyLimit {
    /// There are too many fruits.
    #[error("a world holds at most {FRUIT_LIMIT} fruits; `clear` removes all toys")]
    Fruits,
    /// There are too many jellies, plushes and soft props.
    #[error("a world holds at most {SOFT_LIMIT} soft bodies; `clear` removes all toys")]
    SoftBodies,
    /// There are too many props.
    #[error("a world holds at most {PROP_LIMIT} props; `clear` removes all toys")]
    Props,
    /// The props have too many blocks between them.
    #[error("a world's props have at most {PROP_BLOCK_LIMIT} blocks between them")]
    PropBlocks,
    /// One prop would have too many blocks.
    #[error("one prop has at most {BLOCKS_IN_A_PROP} blocks")]
    BlocksInAProp,
    /// One prop would be too wide, high or deep.
    #[error("one prop is at most {PROP_WIDTH} blocks wide, high and deep")]
    PropWidth,
    /// A prop would have no solid block.
    #[error("a prop needs at least one solid block")]
    NothingSolid,
    /// There are too many joints and attachments.
    #[error("a world holds at most {JOINT_LIMIT} joints; `unjoin` removes one")]
    Joints,
}

/// How many toys a world has, without the player's ball.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ToyCounts {
    /// The number of fruits, of all tiers together.
    pub fruits: usize,
    /// The number of jellies, plushes and soft props.
    pub soft_bodies: usize,
    /// The number of props, with soft ones, bombs and debris.
    pub props: usize,
}

impl Toy {
    /// Whether it counts towards [`SOFT_LIMIT`].
    pub(super) fn counts_as_soft(self) -> bool {
        self.is_soft() || self.as_prop().is_some_and(Prop::is_soft)
    }
}

impl Toys {
    pub fn counts(&self) -> ToyCounts {
        let avatars = self.avatars.iter().filter(|avatar| self.settings.contains_key(&avatar.0)).count();
        ToyCounts {
            fruits: self.physics.count(BodyKind::Sphere),
            soft_bodies: self.physics.count(BodyKind::Shell) - avatars
                + self.physics.count(BodyKind::Lattice),
            props: self.physics.count(BodyKind::Rigid) + self.physics.count(BodyKind::Lattice),
        }
    }

    /// Whether the world can take so many more of a toy.
    pub fn check_room(&self, toy: impl Into<Mould>, count: usize) -> Result<(), ToyLimit> {
        let (mould, ToyCounts { fruits, soft_bodies, .. }) = (toy.into(), self.counts());
        match mould.toy {
            Toy::Fruit(_) if fruits + count > FRUIT_LIMIT => Err(ToyLimit::Fruits),
            toy if toy.counts_as_soft() && soft_bodies + count > SOFT_LIMIT => Err(ToyLimit::SoftBodies),
            _ => mould.model().map_or(Ok(()), |model| self.props.room().take(model, count)),
        }
    }
}
