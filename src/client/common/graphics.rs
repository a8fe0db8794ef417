//! The graphics adapter and its device.

use std::error::Error;
use std::sync::{Arc, OnceLock};

use bevy::prelude::*;
use bevy::tasks::block_on;

#[derive(Resource, Clone)]
pub struct Graphics {
    pub instance: wgpu::Instance,
    pub adapter: wgpu::Adapter,
    pub info: wgpu::AdapterInfo,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// The first thing that went wrong in drawing. The program then saves the world and ends.
    pub fault: Arc<OnceLock<String>>,
}

impl Graphics {
    /// Whether the processor does the drawing, for want of a graphics card.
    pub fn is_software(&self) -> bool {
        self.info.device_type == wgpu::DeviceType::Cpu
    }

    /// Opens the fastest adapter, or the fastest that can draw on a surface.
    pub fn open(instance: wgpu::Instance, surface: Option<&wgpu::Surface>) -> Result<Self, Box<dyn Error>> {
        let adapter = block_on(instance.request_adapter(&wgpu::RequestAdapterOptions {
            power_preference:
                wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: surface,
            ..default()
        }))?;
        let wanted = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..default() };
        let (device, queue) = block_on(adapter.request_device(&wanted))?;
        let fault = Arc::new(OnceLock::new());
        let [on_error, on_loss] = [Arc::clone(&fault), Arc::clone(&fault)];
        device.on_uncaptured_error(Arc::new(move |error| _ = on_error.set(error.to_string())));
        device.set_device_lost_callback(move |_, why| _ = on_loss.set(format!("the device was lost: {why}")));
        Ok(Self { instance, info: adapter.get_info(), adapter, device, queue, fault })
    }
}
