//! Finds a font on the system for any letter on the screen that the built-in fonts lack. The search is on a thread
//! of its own, which starts with the first such letter.

use std::collections::HashSet;
use std::sync::mpsc::{Receiver, Sender, channel};

use bevy::prelude::*;
use bevy_egui::egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
use bevy_egui::egui::{self, FontData, FontDefinitions, FontFamily, Shape};
use bevy_egui::{EguiContext, EguiFullOutput, EguiPostUpdateSet};
use fontdb::{Database, FaceInfo};

pub fn plugin(app: &mut App) {
    app.add_systems(
        PostUpdate,
        look_over.after(EguiPostUpdateSet::EndPass).before(EguiPostUpdateSet::ProcessOutput),
    );
}

#[derive(Default)]
struct FontSearch {
    seen: HashSet<char>,
    thread: Option<Sender<char>>,
}

fn look_over(egui: Single<(&mut EguiContext, &EguiFullOutput)>, mut search: Local<FontSearch>) {
    let ((mut context, output), FontSearch { seen, thread }) = (egui.into_inner(), &mut *search);
    for clipped in output.0.iter().flat_map(|output| &output.shapes) {
        let Shape::Text(text) = &clipped.shape else { continue };
        for letter in text.galley.text().chars().filter(|&letter| !letter.is_ascii() && seen.insert(letter)) {
            let thread = thread.get_or_insert_with(|| {
                let ((sender, letters), context) = (channel(), context.get_mut().clone());
                std::thread::spawn(move || serve(&letters, &context));
                sender
            });
            thread.send(letter).ok();
        }
    }
}

fn serve(letters: &Receiver<char>, context: &egui::Context) {
    let built_in = FontDefinitions::default();
    let built_in = built_in.families[&FontFamily::Proportional].iter().map(|name| &built_in.font_data[name]);
    let (built_in, mut system, mut taken) = (built_in.collect::<Vec<_>>(), Database::new(), Vec::new());
    for letter in
        letters.iter().filter(|&letter| !built_in.iter().any(|data| has(&data.font, data.index, letter)))
    {
        if system.is_empty() {
            system.load_system_fonts();
        }
        let mut faces: Vec<&FaceInfo> = system.faces().collect();
        faces.sort_by_key(|face| (!taken.contains(&face.id), strangeness(face)));
        let found = faces.into_iter().find(|face| {
            system.with_face_data(face.id, |font, index| has(font, index, letter)) == Some(true)
        });
        let Some(face) = found.filter(|face| !taken.contains(&face.id)) else { continue };
        taken.push(face.id);
        system.with_face_data(face.id, |font, index| {
            let families = [FontFamily::Proportional, FontFamily::Monospace]
                .map(|family| InsertFontFamily { family, priority: FontPriority::Lowest });
            let data = FontData { index, ..FontData::from_owned(font.to_vec()) };
            context.add_font(FontInsert::new(&face.post_script_name, data, families.into()));
        });
    }
}

/// Whether a font has a letter as an outline, which is the only kind of glyph that egui draws.
fn has(font: &[u8], index: u32, letter: char) -> bool {
    let face = ttf_parser::Face::parse(font, index).ok();
    face.and_then(|face| face.glyph_bounding_box(face.glyph_index(letter)?)).is_some()
}

/// How unlike the built-in font a face is.
fn strangeness(face: &FaceInfo) -> impl Ord + use<> {
    let is_sans = ["Sans", "Gothic", "UI"].iter().any(|word| face.post_script_name.contains(word));
    (face.style != fontdb::Style::Normal, face.weight.0.abs_diff(400), !is_sans, face.monospaced)
}
