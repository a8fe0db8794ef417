//! A virtual X display with the real binary on it, driven by real key and mouse events.

use std::collections::HashMap;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Output, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{ConnectionExt, EventMask, GrabMode, GrabStatus, ImageFormat, InputFocus};
use x11rb::rust_connection::RustConnection;
use x11rb::{CURRENT_TIME, NONE};

use crate::picture::Picture;

/// Nothing takes this long unless it is never going to happen.
pub const PATIENCE: Duration = Duration::from_secs(90);
pub const SIZE: [usize; 2] = [800, 600];

/// Ends its process when dropped.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

pub struct Desktop {
    display: String,
    pub folder: TempDir,
    /// Whether the game shows its pictures as it does on a graphics card, and not through shared memory.
    pub uses_swapchain: bool,
    connection: RustConnection,
    /// The server, and any window manager.
    programs: Vec<Process>,
    /// Tests take turns, since two software renderers at once would have no playable frame rate.
    _turn: MutexGuard<'static, ()>,
}

impl Desktop {
    pub const SCREEN: [usize; 2] = [1728, 1216];

    pub fn new() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let mut xvfb = Command::new("Xvfb");
        xvfb.args(["-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0"]).arg(format!(
            "{}x{}x24",
            Self::SCREEN[0],
            Self::SCREEN[1]
        ));
        let mut server = Process(
            xvfb.stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .expect("scripts/setup test installs Xvfb"),
        );
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self {
            display: format!(":{number}"),
            folder: tempfile::tempdir().unwrap(),
            connection: x11rb::connect(Some(&format!(":{number}"))).unwrap().0,
            uses_swapchain: false,
            programs: vec![server],
            _turn: turn,
        }
    }

    pub fn start_window_manager(&mut self) {
        let mut openbox = Command::new("openbox");
        openbox
            .args(["--sm-disable", "--startup", "touch managed"])
            .current_dir(&self.folder)
            .stderr(Stdio::null())
            .stdout(Stdio::null());
        openbox.env("DISPLAY", &self.display).env("HOME", self.folder.path());
        self.programs.push(Process(openbox.spawn().expect("scripts/setup test installs Openbox")));
        eventually("Openbox is ready", || self.folder.path().join("managed").exists());
    }

    /// Whether some program holds the pointer, so that no other can.
    pub fn is_pointer_grabbed(&self) -> bool {
        let (root, mode) = (self.connection.setup().roots[0].root, GrabMode::ASYNC);
        let grab = self.connection.grab_pointer(
            false,
            root,
            EventMask::NO_EVENT,
            mode,
            mode,
            NONE,
            NONE,
            CURRENT_TIME,
        );
        let undone = self.connection.ungrab_pointer(CURRENT_TIME).unwrap();
        let status = grab.unwrap().reply().unwrap().status;
        undone.check().unwrap();
        status == GrabStatus::ALREADY_GRABBED
    }

    /// The command that plays a script on this display, with Mesa's software Vulkan.
    pub fn squishbox(&self, script: &str) -> Command {
        std::fs::write(self.folder.path().join("script.txt"), script.replace(';', "\n")).unwrap();
        let mut command = self.bare_squishbox();
        command.args(["play", "--script", "script.txt", "--size", &format!("{}x{}", SIZE[0], SIZE[1])]);
        command
    }

    /// The command that starts the game with no arguments, as a double click does.
    pub fn bare_squishbox(&self) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_squishbox"));
        command.current_dir(&self.folder);
        command
            .env("DISPLAY", &self.display)
            .env_remove("WAYLAND_DISPLAY")
            .env("WGPU_ADAPTER_NAME", "llvmpipe");
        command.env("XDG_RUNTIME_DIR", self.folder.path()).env("SQUISHBOX_HOME", self.folder.path());
        command.envs(self.uses_swapchain.then_some(("SQUISHBOX_SWAPCHAIN", "1")));
        // The only programs that the game can start are those that a test puts in its folder.
        command.env("PATH", self.folder.path());
        // The game gets no sound device, whatever the machine has.
        command.env("ALSA_CONFIG_PATH", "/dev/null");
        command
    }

    /// Waits for the game's window, and gives its id.
    pub fn find_window(&self) -> String {
        self.send(&["search", "--sync", "--onlyvisible", "--name", "^Squishbox$"])
    }

    /// Gives the place of a window's top left corner, and its size.
    pub fn geometry(&self, id: &str) -> [[usize; 2]; 2] {
        let shape = self.connection.get_geometry(id.parse().unwrap()).unwrap().reply().unwrap();
        [[shape.x, shape.y].map(|place| place as usize), [shape.width, shape.height].map(usize::from)]
    }

    /// Captures what a window shows, or black while it is not there. Unlike a screenshot, this works under a menu.
    pub fn capture(&self, id: &str) -> Picture {
        let ([_, size], id) = (self.geometry(id), id.parse().unwrap());
        let [width, height] = size.map(|side| side as u16);
        let image = self.connection.get_image(ImageFormat::Z_PIXMAP, id, 0, 0, width, height, !0);
        let pixels = image.unwrap().reply().map_or(vec![0; 4 * size[0] * size[1]], |image| image.data);
        Picture {
            size,
            rgb: pixels.as_chunks().0.iter().flat_map(|&[blue, green, red, _]| [red, green, blue]).collect(),
        }
    }

    /// Runs `xdotool`.
    pub fn send(&self, arguments: &[&str]) -> String {
        self.run("xdotool", arguments)
    }

    pub fn run(&self, program: &str, arguments: &[&str]) -> String {
        let Output { status, stdout, .. } =
            Command::new(program).args(arguments).env("DISPLAY", &self.display).output().unwrap();
        assert!(status.success(), "{program} {arguments:?}");
        String::from_utf8(stdout).unwrap().trim().to_owned()
    }
}

/// A running game, whose script reports its state twenty times a second.
pub struct Window {
    process: Process,
    reports: Receiver<Value>,
    /// The latest value of every field of every report.
    state: HashMap<String, Value>,
    pub id: String,
    pub desktop: Desktop,
}

impl Window {
    /// Starts the game, and clicks in its window to take the controls.
    pub fn open(setup: &str, reports: &str) -> Self {
        Self::on(Desktop::new(), setup, reports)
    }

    pub fn on(desktop: Desktop, setup: &str, reports: &str) -> Self {
        let script = format!("{setup};{}", format!("{reports}; show player; wait 0.05;").repeat(12_000));
        let mut process = Process(desktop.squishbox(&script).stdout(Stdio::piped()).spawn().unwrap());
        let (sender, reports) = channel();
        let lines = BufReader::new(process.0.stdout.take().unwrap()).lines().map_while(Result::ok);
        std::thread::spawn(move || {
            lines
                .filter_map(|line| serde_json::from_str(&line).ok())
                .try_for_each(|report| sender.send(report))
        });

        let mut window = Self { process, reports, state: HashMap::new(), id: String::new(), desktop };
        window.until("the game starts", |_| true);
        window.id = window.desktop.find_window();
        window.focus();
        window.click_at(SIZE[0] / 2, SIZE[1] / 2);
        window.let_time_pass();
        window
    }

    pub fn focus(&self) {
        self.desktop.send(&["windowfocus", "--sync", &self.id]);
    }

    pub fn unfocus(&self) {
        self.desktop
            .connection
            .set_input_focus(InputFocus::NONE, NONE, CURRENT_TIME)
            .unwrap()
            .check()
            .unwrap();
    }

    /// Whether the game leaves its core free for nine tenths of the next second.
    pub fn is_idle(&self) -> bool {
        let hundredths = || -> u64 {
            let stat = std::fs::read_to_string(format!("/proc/{}/stat", self.process.0.id())).unwrap();
            stat.split(' ').skip(13).take(2).map(|time| time.parse::<u64>().unwrap()).sum()
        };
        let before = hundredths();
        std::thread::sleep(Duration::from_secs(1));
        hundredths() - before < 10
    }

    pub fn size(&self) -> [usize; 2] {
        self.desktop.geometry(&self.id)[1]
    }

    pub fn capture(&self) -> Picture {
        self.desktop.capture(&self.id)
    }

    /// Sends words to `xdotool`.
    pub fn send(&self, words: &str) {
        self.desktop.send(&words.split(' ').collect::<Vec<&str>>());
    }

    pub fn point_at(&self, x: usize, y: usize) {
        self.send(&format!("mousemove --window {} {x} {y}", self.id));
    }

    pub fn click_at(&self, x: usize, y: usize) {
        self.point_at(x, y);
        self.send("click 1");
    }

    /// Opens the console, types a line, and waits until it has run before closing the console again.
    pub fn console(&mut self, line: &str) {
        self.state.remove("hash");
        self.desktop.send(&["type", &format!("t{line}\rshow hash\r")]);
        self.until("the console answers", |window| window.state.contains_key("hash"));
        self.send("key Escape");
        self.let_time_pass();
    }

    /// Reads reports until a condition holds.
    #[track_caller]
    pub fn until(&mut self, what: &str, holds: impl Fn(&Self) -> bool) {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let Ok(Value::Object(report)) =
                self.reports.recv_timeout(deadline.saturating_duration_since(Instant::now()))
            else {
                panic!("gave up waiting until {what}; the state is {:?}", self.state);
            };
            let completes_a_round = report.contains_key("time");
            self.state.extend(report);
            if completes_a_round && holds(self) {
                return;
            }
            assert!(Instant::now() < deadline, "gave up waiting until {what}; the state is {:?}", self.state);
        }
    }

    /// Waits for more game time than the longest frame holds, so that all input sent so far has been read.
    pub fn let_time_pass(&mut self) {
        self.reports.try_iter().for_each(|report| self.state.extend(report.as_object().unwrap().clone()));
        let then = self.number("time") + 0.6;
        self.until("time passes", |window| window.number("time") > then);
    }

    pub fn get(&self, field: &str) -> &Value {
        &self.state[field]
    }

    pub fn number(&self, field: &str) -> f64 {
        self.get(field).as_f64().unwrap()
    }

    pub fn position(&self, axis: usize) -> f64 {
        self.get("position")[axis].as_f64().unwrap()
    }

    pub fn screenshot(&mut self) -> Picture {
        let path = self.desktop.folder.path().join("shot.png");
        std::fs::remove_file(&path).ok();
        self.desktop.send(&["type", "tscreenshot shot.png\r"]);
        self.until("the screenshot is saved", |_| path.exists());
        self.send("key Escape");
        self.let_time_pass();
        Picture::load(path)
    }

    pub fn terminate(&self) {
        assert!(
            Command::new("sh")
                .args(["-c", &format!("kill -TERM {}", self.process.0.id())])
                .status()
                .unwrap()
                .success()
        );
    }

    /// Waits for the game to end.
    pub fn exit_status(&mut self) -> Option<i32> {
        let deadline = Instant::now() + PATIENCE;
        while self.reports.recv_timeout(deadline.saturating_duration_since(Instant::now())).is_ok()
            && Instant::now() < deadline
        {}
        assert!(Instant::now() < deadline, "the game did not end");
        self.process.0.wait().unwrap().code()
    }
}

/// Asks again and again until a condition holds.
#[track_caller]
pub fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !holds() {
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(100));
    }
}
