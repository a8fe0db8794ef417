//! The player's settings. Whatever they steer reads them afresh in each frame, so a change applies at once, be it
//! made in the menu or in the file.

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

pub use bindings::{Binding, Bindings, Control, GROUPS, Occasion};
pub use file::SettingsFile;
#[cfg(feature = "gamepad")]
pub use trigger::PadButton;
#[cfg(target_os = "linux")]
pub use trigger::TYPING_ROWS;
pub use trigger::{Device, Trigger, typing_keys};
pub use values::{Field, Latch, Page, Scale, Settings, Value};

use super::Phase;
use super::session::{Notice, Session, save_and_exit};

const CHECK_PERIOD: Duration = Duration::from_secs(1);

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, |file: Res<SettingsFile>, mut session: ResMut<Session>| {
        complain(&file, &[], &mut session)
    })
    .add_systems(Update, set_movement.after(Phase::Input).before(Phase::Tick))
    .add_systems(
        Last,
        keep_in_step.run_if(on_real_timer(CHECK_PERIOD).or_else(on_message::<AppExit>)).after(save_and_exit),
    );
}

fn keep_in_step(
    mut file: ResMut<SettingsFile>,
    mut settings: ResMut<Settings>,
    mut session: ResMut<Session>,
) {
    if file.is_behind(&settings)
        && let Err(error) = file.save(&settings)
    {
        let problem = format!("the settings cannot be kept in {}: {error}", file.path().display());
        session.notice = Some(Notice::Problem(problem));
    }
    if file.has_changed() {
        let old_faults = file.faults.clone();
        settings.set_if_neq(file.load());
        complain(&file, &old_faults, &mut session);
    }
}

/// Of a fault that is not `known`. The menu of settings lists them all for as long as they last.
fn complain(file: &SettingsFile, known: &[String], session: &mut Session) {
    let Some(first) = file.faults.iter().find(|fault| !known.contains(fault)) else { return };
    writeln!(std::io::stderr(), "{}", file.faults.join("\n")).ok();
    let more = if file.faults.len() > 1 { "\nThe menu of settings lists the other faults." } else { "" };
    session.notice = Some(Notice::Problem(format!("in {}{more}", file.brief(first))));
}

fn set_movement(settings: Res<Settings>, mut session: ResMut<Session>) {
    session.prefer(settings.movement);
}
