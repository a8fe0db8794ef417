//! The list of what to draw in a frame, and the light and the view to draw it in.

use std::ops::Range;

use bevy::prelude::*;
use bytemuck::{Pod, Zeroable};

use super::daylight::{Colours, Daylight};
use super::gpu::{Gpu, StreamBuffer};
use crate::client::common::FrameSet;
use crate::client::running::{CurrentGame, Moment};
use crate::client::view::{Quality, View};
use crate::game::Game;
use crate::math::TICK;

/// How far one can see under water, m.
const WATER_SIGHT: f32 = 30.0;
/// The slope of the fog near the eye, in air and in water.
const HAZE: [f32; 2] = [0.1, 2.0];
/// The cells along each side of the sky's grid. It must equal `GRID` in `sky.wgsl`.
const SKY_GRID: u32 = 32;
/// The shaders' time repeats after this long, s.
const TIME_PERIOD: f64 = 64.0;
/// The patterns on water repeat after this far, m. It must equal `WORLD_PERIOD` in `water.wgsl`.
const WORLD_PERIOD: f64 = 4096.0;

pub fn plugin(app: &mut App) {
    app.init_resource::<DrawList>().add_systems(Update, describe_scene.in_set(FrameSet::Draw));
}

/// The layers of the picture, each with a pipeline of its own. They are drawn in this order: opaque things, then the
/// sky wherever they leave room, and then blended things.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Layer {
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
    /// Blocks so far off that each face is one colour.
    Distance,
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
    /// Still water, and then the surface of water that has flowed.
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
}

impl Layer {
    pub const ALL: [Self; 38] = {
        use Layer::*;
        [
            Toys,
            Joints,
            Props,
            PropShapes,
            PropLeaves,
            PropPlants,
            SoftProps,
            SoftLeaves,
            SoftPlants,
            Shapes,
            Blocks,
            Leaves,
            LeafyShapes,
            Plants,
            Distance,
            Clouds,
            Sky,
            Heavens,
            XRay,
            SoftXRay,
            Marks,
            Jellies,
            Outline,
            JointOutline,
            JointGhost,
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
        ]
    };

    /// The layer whose place in the order it takes. Layers that blend with each other share a place, so that their
    /// draw calls stay in the order in which they were added.
    pub fn place(self) -> Self {
        match self {
            Self::GlassShapes => Self::Glass,
            Self::PreviewShapes | Self::PreviewPlants => Self::Preview,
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
}

/// The buffers of a draw call.
#[derive(Clone, PartialEq)]
pub struct Buffers {
    pub vertices: wgpu::Buffer,
    pub instances: Option<wgpu::Buffer>,
    pub indices: wgpu::Buffer,
}

/// The texture of a piece of the interface, and the rectangle of pixels that it is clipped to.
pub struct InterfacePaint {
    pub picture: wgpu::BindGroup,
    pub within: URect,
}

pub struct DrawCall {
    pub layer: Layer,
    pub buffers: Option<Buffers>,
    pub indices: Range<u32>,
    pub instances: Range<u32>,
    pub paint: Option<InterfacePaint>,
}

/// This frame's draw calls. Within a layer they are made in the order they were added.
#[derive(Resource, Default)]
pub struct DrawList {
    pub draws: Vec<DrawCall>,
    /// The points of the soft props in view, if there are any.
    pub lattices: Option<wgpu::BindGroup>,
}

impl DrawList {
    pub fn add_interface(&mut self, buffers: &Buffers, indices: Range<u32>, paint: InterfacePaint) {
        self.draws.push(DrawCall {
            layer: Layer::Interface,
            buffers: Some(buffers.clone()),
            indices,
            instances: 0..1,
            paint: Some(paint),
        });
    }

    pub fn add_quads<V: Pod>(
        &mut self,
        layer: Layer,
        gpu: &Gpu,
        stream: &mut StreamBuffer,
        quads: &[[V; 4]],
    ) {
        let buffers = Buffers {
            vertices: stream.write(gpu, quads),
            instances: None,
            indices: gpu.quad_indices.clone(),
        };
        self.add(layer, &buffers, 0..6 * quads.len() as u32, 0..1);
    }

    pub fn add(&mut self, layer: Layer, buffers: &Buffers, indices: Range<u32>, instances: Range<u32>) {
        if indices.is_empty() || instances.is_empty() {
            return;
        }
        match self.draws.last_mut() {
            Some(last)
                if (last.layer, last.buffers.as_ref(), last.indices.end, &last.instances)
                    == (layer, Some(buffers), indices.start, &instances) =>
            {
                last.indices.end = indices.end;
            }
            _ => self.draws.push(DrawCall {
                layer,
                buffers: Some(buffers.clone()),
                indices,
                instances,
                paint: None,
            }),
        }
    }
}

/// The uniform that every shader reads. Its layout must match `Scene` in `scene.wgsl`.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct SceneUniform {
    to_clip: Mat4,
    ahead_and_time: Vec4,
    right_and_pixel: Vec4,
    up_and_plant_sight: Vec4,
    fog_scale_and_haze: Vec4,
    sun: Vec4,
    /// Sunlight, skylight, lamplight, zenith, horizon and glow.
    colours: [Vec4; 6],
    glow_way: Vec4,
    eye_and_flow_time: Vec4,
}

/// The time that currents and falls are drawn by, s. It is the toys' time, and stands still while water does not flow.
fn flow_time(game: &Game, moment: &Moment) -> f64 {
    let ticks = game.toy_clock().ticks as f64 + f64::from(moment.toy_share);
    if game.world().is_flowing() { ticks * TICK } else { 0.0 }
}

fn describe_scene(
    (view, quality, gpu): (Res<View>, Res<Quality>, Res<Gpu>),
    (game, moment, daylight): (Res<CurrentGame>, Res<Moment>, Res<Daylight>),
    mut frame: ResMut<DrawList>,
) {
    let Colours { sunlight, skylight, zenith, horizon, glow } = daylight.colours;
    let (view_distance, haze) = (quality.view_distance as f32, HAZE[usize::from(view.under_water)]);
    let fog_scale = if view.under_water {
        Vec3::splat(WATER_SIGHT.min(view_distance).powi(-2))
    } else {
        Vec3::new(1.0, 0.0, 1.0) / view_distance.powi(2)
    };
    let eye = view.eye.rem_euclid(glam::DVec3::splat(WORLD_PERIOD));
    let scene = SceneUniform {
        to_clip: view.to_clip,
        ahead_and_time: (view.turn * Vec3::NEG_Z).extend(moment.time.rem_euclid(TIME_PERIOD) as f32),
        right_and_pixel: (view.turn * Vec3::X * view.spread.x).extend(view.pixel()),
        up_and_plant_sight: (view.turn * Vec3::Y * view.spread.y).extend(quality.detail.plants as f32),
        fog_scale_and_haze: fog_scale.extend(haze),
        sun: daylight.source.extend(0.0),
        colours: [sunlight, skylight, daylight.lamplight, zenith, horizon, glow]
            .map(|colour| colour.extend(0.0)),
        glow_way: (daylight.heavens * Vec3::X).extend(0.0),
        eye_and_flow_time: eye.as_vec3().extend(flow_time(&game, &moment).rem_euclid(TIME_PERIOD) as f32),
    };
    gpu.queue.write_buffer(&gpu.scene, 0, bytemuck::bytes_of(&scene));
    frame.draws.push(DrawCall {
        layer: Layer::Sky,
        buffers: None,
        indices: 0..6 * SKY_GRID * SKY_GRID,
        instances: 0..1,
        paint: None,
    });
}
