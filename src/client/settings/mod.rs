//! The player's settings. Systems read them afresh in each frame, so a change applies at once, whether it is made in
//! the menu or in the file.

mod bindings;
mod document;
mod file;
#[cfg(test)]
mod tests;
mod text;
mod trigger;
mod values;

use std::io::Write;
use std::time::Duration;

use bevy::prelude::*;
use bevy::time::common_conditions::on_real_timer;

pub use bindings::{Binding, Bindings, Control, GROUPS, InputContext};
pub use file::SettingsFile;
#[cfg(feature = "gamepad")]
pub use trigger::PadButton;
#[cfg(target_os = "linux")]
pub use trigger::TYPING_ROWS;
pub use trigger::{Device, Trigger, typing_keys};
pub use values::{Field, FieldValue, HoldMode, NumberRange, Settings, SettingsPage};

use super::common::{FrameSet, Notice};

const CHECK_PERIOD: Duration = Duration::from_secs(1);

pub fn plugin(app: &mut App) {
    let is_due = on_real_timer(CHECK_PERIOD).or_else(on_message::<AppExit>);
    app.add_systems(Startup, report_first_faults)
        .add_systems(Last, sync_with_file.run_if(is_due).after(FrameSet::Save));
}

fn report_first_faults(file: Res<SettingsFile>, mut notices: MessageWriter<Notice>) {
    report_faults(&file, &[], &mut notices);
}

/// Writes changes from the menu to the file, and reads changes that were made in the file.
fn sync_with_file(
    mut file: ResMut<SettingsFile>,
    mut settings: ResMut<Settings>,
    mut notices: MessageWriter<Notice>,
) {
    if file.is_behind(&settings)
        && let Err(error) = file.save(&settings)
    {
        let problem = format!("the settings cannot be kept in {}: {error}", file.path().display());
        notices.write(Notice::Problem(problem));
    }
    if file.has_changed() {
        let old_faults = file.faults.clone();
        settings.set_if_neq(file.load());
        report_faults(&file, &old_faults, &mut notices);
    }
}

/// Tells the player of the first fault that is not `known`. The menu of settings lists them all while they last.
fn report_faults(file: &SettingsFile, known: &[String], notices: &mut MessageWriter<Notice>) {
    let Some(first) = file.faults.iter().find(|fault| !known.contains(fault)) else { return };
    writeln!(std::io::stderr(), "{}", file.faults.join("\n")).ok();
    let more = if file.faults.len() > 1 { "\nThe menu of settings lists the other faults." } else { "" };
    notices.write(Notice::Problem(format!("in {}{more}", file.brief(first))));
}
