//! The layers of the picture, and the order in which they are drawn.

/// The layers of the picture, each with a pipeline of its own. They are drawn in this order: opaque things, then the
/// sky wherever they leave room, and then blended things.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
    /// What casts a shadow but is not in the picture, such as the figure that the player looks out of.
    Unseen,
    Toys,
    Joints,
    Props,
    PropShapes,
    PropLeaves,
    PropPlants,
    SoftProps,
    SoftLeaves,
    SoftPlants,
    /// Shapes come before cubes, since they often stand in front of them.
    Shapes,
    Blocks,
    /// Leaves, whose textures have holes.
    Leaves,
    LeafyShapes,
    Plants,
    Weeds,
    /// Blocks so far off that each face is one colour.
    Distance,
    /// The simplified land beyond the view distance.
    FarLand,
    Clouds,
    Sky,
    Heavens,
    /// The see-through skins of the X-ray, which write no depth.
    XRay,
    SoftXRay,
    Marks,
    Jellies,
    /// The back faces of the toy in view, a little swollen. They come after the toy, which hides all but a rim of
    /// them.
    Outline,
    JointOutline,
    /// The joint that a click would make.
    JointGhost,
    /// The far land's water, still water, and then the surface of water that has flowed.
    FarWater,
    Water,
    FlowedWater,
    Falls,
    Spray,
    Glass,
    GlassShapes,
    PropGlass,
    PropGlassShapes,
    SoftGlass,
    Preview,
    PreviewShapes,
    PreviewPlants,
    Interface,
    /// The parts of the interface that have no texture. They are most of its pixels.
    InterfaceFill,
}

/// A run of layers that may have a render pass to itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum LayerStage {
    BehindWater,
    Water,
    OverWater,
    Interface,
}

impl Layer {
    #[rustfmt::skip]
    pub const ALL: [Self; 43] = {
        use Layer::*;
        [
            Unseen, Toys, Joints, Props, PropShapes, PropLeaves, PropPlants, SoftProps, SoftLeaves,
            SoftPlants, Shapes, Blocks, Leaves, LeafyShapes, Plants, Weeds, Distance, FarLand, Clouds, Sky,
            Heavens, XRay, SoftXRay, Marks, Jellies, Outline, JointOutline, JointGhost, FarWater, Water,
            FlowedWater, Falls, Spray, Glass, GlassShapes, PropGlass, PropGlassShapes, SoftGlass, Preview,
            PreviewShapes, PreviewPlants, Interface, InterfaceFill,
        ]
    };

    /// The layer whose place in the order it takes. Layers that blend with each other share a place, so that their
    /// draw calls stay in the order in which they were added.
    pub fn place(self) -> Self {
        match self {
            Self::GlassShapes => Self::Glass,
            Self::PreviewShapes | Self::PreviewPlants => Self::Preview,
            Self::InterfaceFill => Self::Interface,
            _ => self,
        }
    }

    /// Whether its vertices are skinned to [`DrawList::lattices`].
    pub fn is_skinned(self) -> bool {
        matches!(
            self,
            Self::SoftProps | Self::SoftLeaves | Self::SoftPlants | Self::SoftXRay | Self::SoftGlass
        )
    }

    pub fn stage(self) -> LayerStage {
        match self {
            Self::Interface | Self::InterfaceFill => LayerStage::Interface,
            _ if self < Self::FarWater => LayerStage::BehindWater,
            _ if self <= Self::FlowedWater => LayerStage::Water,
            _ => LayerStage::OverWater,
        }
    }

    /// Whether it holds the parts of props that stop the sun.
    pub fn is_prop(self) -> bool {
        matches!(self, Self::Props | Self::PropShapes | Self::PropLeaves | Self::SoftProps | Self::SoftLeaves)
    }

    /// Whether it holds other moving things that stop the sun.
    pub fn is_small_body(self) -> bool {
        matches!(self, Self::Unseen | Self::Toys | Self::Joints | Self::Jellies)
    }
}
