//! Ctrl-C. Linux tells when a process is ready for it, so nothing here depends on timing.

use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::{Value as Json, json};

use crate::{Desk, HUGE};

const SIGINT_BIT: u64 = 1 << 1;

fn catches_ctrl_c(process: u32) -> bool {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).unwrap();
    let caught = status.lines().find_map(|line| line.strip_prefix("SigCgt:")).unwrap();
    u64::from_str_radix(caught.trim(), 16).unwrap() & SIGINT_BIT != 0
}

#[test]
fn ctrl_c_gives_the_best_so_far() {
    let desk = Desk::new(HUGE);
    let mut command = desk.command("solve m.game --bots plain --time 10m --memory 100MB --json --out plan.json");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    while !catches_ctrl_c(child.id()) {
        assert_eq!(child.try_wait().unwrap(), None, "it ended by itself");
        std::thread::sleep(Duration::from_millis(2));
    }
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
    let output = child.wait_with_output().unwrap();
    let answer: Json = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(
        json!([output.status.code(), answer["status"], answer["limit"]]),
        json!([0, "best_found", "interrupted"])
    );
    assert_eq!(desk.exits(0, "run m.game --replay plan.json --json").json()["measures"]["score"], answer["score"]);
}
