use squishbox::{Block, Game, Scene, Script};

const COMMANDS: &str = include_str!("../../docs/commands.md");

fn output(script: &str) -> String {
    let mut output = Vec::new();
    Script::parse("manual", script).unwrap().run(&mut Game::new(Scene::Flat, 0), &mut output).unwrap();
    String::from_utf8(output).unwrap()
}

#[test]
fn the_manual_has_every_command_block_and_scene() {
    for usage in output("help").lines().filter_map(|line| line.split("  ").next()) {
        assert!(COMMANDS.contains(&format!("| `{}` |", usage.replace('|', "\\|"))), "{usage}");
    }
    assert!(COMMANDS.contains(&Block::all().map(Block::name).collect::<Vec<&str>>().join(" ")));
    assert!(Scene::all().all(|scene| COMMANDS.contains(&format!("`{}`", scene.name()))));
}

#[test]
fn the_manuals_examples_run() {
    let examples = COMMANDS.split("```squishbox").skip(1).filter_map(|rest| rest.split("```").next());
    assert_eq!(examples.map(output).filter(|reports| reports.starts_with('{')).count(), 2);
    let switches = include_str!("../../docs/switches.md").split("```").nth(1).unwrap();
    let reports = output(switches.trim_start_matches("squishbox"));
    assert!(reports.starts_with(r#"{"on":["blue"]}"#) && reports.contains(r#""state":"open""#), "{reports}");
    let car = include_str!("../../docs/contraptions.md").split("```").nth(1).unwrap();
    let player: serde_json::Value =
        serde_json::from_str(&output(car.trim_start_matches("squishbox"))).unwrap();
    assert!(player["position"][2].as_f64().unwrap() < -20.0, "{player}");
    Script::parse("flight", include_str!("../../benches/flight.txt")).unwrap();
    Script::parse("pictures", include_str!("../../docs/images/pictures.txt")).unwrap();
}
