use capt_hook::host::process;
use chrono::{NaiveDateTime, Utc};
use serde_json::{Value, json};

use super::Waiting;
use crate::support::Sandbox;

fn fact(pid: u32, field: &str) -> Value {
    process::fact(&pid.to_string(), field).unwrap().unwrap_or_default()
}

#[test]
fn a_child_is_described_while_it_runs() {
    let sandbox = Sandbox::new();
    sandbox.write("tools/sync.pl", "$| = 1; print qq(\\n); <STDIN>;");
    let child = Waiting::start(sandbox.program("perl").args(["-w", "tools/sync.pl", "fast"]));
    let pid = child.pid();

    let plain =
        ["pid", "parent", "executable", "program", "args", "session", "descendants"].map(|name| fact(pid, name));
    let args = ["-w", "tools/sync.pl", "fast"];
    assert_eq!(json!(plain), json!([pid, std::process::id(), "perl", "sync.pl", args, null, []]));
    let started = fact(pid, "started").as_str().unwrap().to_owned();
    assert_eq!(fact(pid, "id"), format!("{pid}@{started}"));
    assert_eq!(started.parse::<NaiveDateTime>().unwrap().and_utc().signed_duration_since(Utc::now()).num_hours(), 0);

    for spelling in
        [format!("0{pid}"), format!("+{pid}"), format!("-{pid}"), format!("{pid}/"), "0".into(), "self".into()]
    {
        assert_eq!(process::fact(&spelling, "pid"), Ok(None), "{spelling}");
    }
    drop(child);
    assert_eq!(fact(pid, "id"), Value::Null);
}

#[test]
fn a_family_carries_its_session() {
    let sandbox = Sandbox::new();
    let child = Waiting::shell_with_child(&sandbox, "session-1");
    let family = fact(child.pid(), "family");
    assert_eq!((&family[0]["pid"], &family[1]["parent"]), (&json!(child.pid()), &json!(child.pid())));
    assert!(family[1]["command"].as_str().unwrap().ends_with(" inner"));
    assert_eq!(fact(child.pid(), "descendants"), json!([family[1]]));
    // macOS hides the environment of its own system programs.
    if cfg!(target_os = "linux") {
        assert_eq!([&fact(child.pid(), "session"), &family[1]["session"]], ["session-1"; 2]);
        assert!(process::FIELDS.iter().all(|field| !fact(child.pid(), field).is_null()));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_thread_stands_for_its_process_and_a_zombie_for_none() {
    let own_thread = std::thread::spawn(|| {
        let folder = std::fs::read_link("/proc/thread-self").unwrap();
        fact(folder.file_name().unwrap().to_str().unwrap().parse().unwrap(), "pid")
    });
    assert_eq!(own_thread.join().unwrap(), std::process::id());

    let mut child = Sandbox::new().program("true").spawn().unwrap();
    while !std::fs::read_to_string(format!("/proc/{}/stat", child.id())).unwrap().contains(") Z ") {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    assert_eq!(fact(child.id(), "pid"), Value::Null);
    child.wait().unwrap();
}
