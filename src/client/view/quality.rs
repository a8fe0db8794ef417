//! Chooses how much to draw. A command overrides the settings, and the settings override what suits the graphics
//! adapter.

use bevy::prelude::*;

use crate::client::common::{ConsoleLine, FrameSet, Graphics, Notice, Platform};
use crate::client::running::{Scripts, Switches};
use crate::client::settings::Settings;
use crate::scenery::DetailDistances;
use crate::script::QualityLevel;

pub fn plugin(app: &mut App) {
    app.add_systems(PreStartup, choose)
        .add_systems(Startup, warn_of_software)
        .add_systems(Update, (drop_overrides, choose).chain().in_set(FrameSet::Follow));
}

fn warn_of_software(
    (graphics, platform, scripts): (Res<Graphics>, Res<Platform>, Res<Scripts>),
    mut notices: ResMut<Messages<Notice>>,
    mut console: MessageWriter<ConsoleLine>,
) {
    let Some(warning) = software_warning(graphics.info.device_type, *platform) else { return };
    console.write(ConsoleLine::Report(format!("{warning} The driver in use is {}.", graphics.info.name)));
    // The notice would get into a script's pictures, and any other notice matters more.
    if scripts.is_empty() && notices.is_empty() {
        notices.write(Notice::News(warning));
    }
}

/// Warns of a software driver. wgpu silently falls back to one if the graphics card lacks what it needs.
fn software_warning(device: wgpu::DeviceType, platform: Platform) -> Option<String> {
    let need = match platform {
        Platform::Windows => "DirectX 12 or Vulkan",
        Platform::MacOs => "Metal",
        Platform::X11 | Platform::Wayland => "Vulkan",
    };
    (device == wgpu::DeviceType::Cpu).then(|| {
        format!(
            "No graphics card with {need} was found, so drawing is slow. If you have one, update its driver."
        )
    })
}

/// The settings of quality and view distance.
type QualitySettings = (Option<QualityLevel>, Option<u32>);

/// Drops a command's override when the player changes the setting that it overrides.
fn drop_overrides(
    settings: Res<Settings>,
    mut switches: ResMut<Switches>,
    mut last: Local<Option<QualitySettings>>,
) {
    if let Some((quality, view_distance)) = last.replace((settings.quality, settings.view_distance)) {
        switches.quality.take_if(|_| quality != settings.quality);
        switches.view_distance.take_if(|_| view_distance != settings.view_distance);
    }
}

#[derive(Resource, Clone, Copy)]
pub struct Quality {
    pub level: QualityLevel,
    /// How far the scenery is drawn, m.
    pub view_distance: f64,
    pub detail: DetailDistances,
    /// The samples for each pixel, which smooth jagged edges.
    pub samples: u32,
    /// Whether distant textures are blended between texels and between mipmaps.
    pub smooth_textures: bool,
}

impl Quality {
    /// Whether there are shadows of the sun, a horizon and water that mirrors.
    pub fn is_high(&self) -> bool {
        self.level == QualityLevel::High
    }
}

fn choose(graphics: Res<Graphics>, settings: Res<Settings>, switches: Res<Switches>, mut commands: Commands) {
    let (usual_level, usual_distance) = match graphics.info.device_type {
        wgpu::DeviceType::DiscreteGpu => (QualityLevel::High, 256.0),
        wgpu::DeviceType::IntegratedGpu => (QualityLevel::High, 192.0),
        _ => (QualityLevel::Low, 128.0),
    };
    let level = switches.quality.or(settings.quality).unwrap_or(usual_level);
    let view_distance =
        switches.view_distance.or(settings.view_distance.map(f64::from)).unwrap_or(usual_distance);
    let (detail, samples, smooth_textures) = match level {
        QualityLevel::Low => (DetailDistances::SPARE, 1, false),
        QualityLevel::High => (DetailDistances::FULL, 4, true),
    };
    commands.insert_resource(Quality { level, view_distance, detail, samples, smooth_textures });
}

#[cfg(test)]
mod tests {
    use wgpu::DeviceType::*;

    use super::*;

    #[test]
    fn only_a_software_driver_is_warned_of_and_the_warning_names_what_a_card_needs() {
        for (platform, need) in Platform::ALL.into_iter().zip(["DirectX 12", "Metal", "Vulkan", "Vulkan"]) {
            assert!(software_warning(Cpu, platform).unwrap().contains(need));
            for card in [DiscreteGpu, IntegratedGpu, VirtualGpu, Other] {
                assert_eq!(software_warning(card, platform), None);
            }
        }
    }
}
