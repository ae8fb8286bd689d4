use std::ops::ControlFlow;
use std::os::unix::fs::symlink;

use capt_hook::eval::Disk;
use capt_hook::eval::LastLink;
use capt_hook::host::disk::{self, Kind};
use capt_hook::host::disk_source::RealDisk;
use serde_json::json;

use super::{at, set_modified};
use crate::support::Sandbox;

#[test]
fn links_resolve_as_the_kernel_would() {
    let sandbox = Sandbox::new();
    sandbox.write("real/deep/file", "");
    for (link, target) in [("dir", "real/deep"), ("dangling", &at(&sandbox, "dir/new")), ("loop", "loop")] {
        symlink(target, at(&sandbox, link)).unwrap();
    }
    for (path, last, expected) in [
        ("dir/file", LastLink::Keep, "real/deep/file"),
        ("dir/../x", LastLink::Follow, "real/x"),
        ("dir", LastLink::Keep, "dir"),
        ("dir/", LastLink::Keep, "real/deep"),
        ("dangling", LastLink::Follow, "real/deep/new"),
        ("missing/../dir/a/b", LastLink::Follow, "real/deep/a/b"),
        ("loop/x", LastLink::Follow, "loop/x"),
    ] {
        assert_eq!(RealDisk::default().resolve_with(&at(&sandbox, path), last), at(&sandbox, expected), "{path}");
    }
    assert_eq!(disk::resolve("/dev/stderr"), "/dev/stderr");
}

#[test]
fn only_regular_files_of_a_sane_size_have_text() {
    let sandbox = Sandbox::new();
    sandbox.write("dir/a", b"a\xff");
    std::fs::File::create(at(&sandbox, "huge")).unwrap().set_len(disk::TEXT_CAP as u64 + 1).unwrap();
    assert!(sandbox.program("mkfifo").arg("pipe").status().unwrap().success());

    assert_eq!(disk::text(&at(&sandbox, "dir/a")), Ok(Some("a\u{fffd}".into())));
    for path in ["pipe", "dir", "missing", "dir/a/b", "nul\0"] {
        assert_eq!(disk::text(&at(&sandbox, path)), Ok(None), "{path}");
    }
    assert!(disk::text(&at(&sandbox, "huge")).unwrap_err().contains("larger than 8 MiB"));
    let kinds = ["dir/a", "dir", "pipe", "missing"].map(|path| disk::kind(&at(&sandbox, path)));
    assert_eq!(kinds, [Some(Kind::File), Some(Kind::Folder), Some(Kind::Other), None]);
}

#[test]
fn wildcards_expand_as_in_a_shell() {
    let sandbox = Sandbox::new();
    for path in [".env", "a.rs", "[x", "src/b.rs", "src/deep/c.rs", ".hidden/d.rs"] {
        sandbox.write(path, "");
    }
    symlink("..", at(&sandbox, "src/up")).unwrap();
    for (glob, expected) in [
        ("*", "[x a.rs src"),
        (".e??", ".env"),
        ("*/", "src"),
        ("*/b.rs", "src/b.rs"),
        ("**/*.rs", "a.rs src/b.rs src/deep/c.rs"),
        ("{a,src/b,gone}.r[s]", "a.rs src/b.rs"),
        ("[*", "[x"),
        ("*.py", ""),
    ] {
        let expected: Vec<String> = expected.split_whitespace().map(|path| at(&sandbox, path)).collect();
        assert_eq!(disk::expand(&at(&sandbox, glob)), Ok(expected), "{glob}");
    }
}

#[test]
fn a_walk_sees_hidden_files_and_stays_out_of_links() {
    let sandbox = Sandbox::new();
    sandbox.write("top/.git/config", "");
    symlink("..", at(&sandbox, "top/up")).unwrap();
    let mut seen = Vec::new();
    let outcome = disk::below(&at(&sandbox, "top"), &mut |path| {
        seen.push(path.to_owned());
        ControlFlow::Continue(())
    });
    seen.sort();
    assert_eq!(outcome, Ok(()));
    assert_eq!(seen, ["top/.git", "top/.git/config", "top/up"].map(|path| at(&sandbox, path)));
    assert_eq!(disk::below(&at(&sandbox, "missing"), &mut |_| unreachable!()), Ok(()));
}

#[test]
fn a_lookup_gives_the_newest_match_and_lists_all() {
    let sandbox = Sandbox::new();
    set_modified(&sandbox.write("a/r.json", "not json"), 100);
    set_modified(&sandbox.write("[b]/r.json", r#"{"n":1}"#), 200);

    let found = disk::lookup(&at(&sandbox, "*/r.json")).unwrap().unwrap();
    assert_eq!((&found["json"], &found["modified"]), (&json!({"n": 1}), &json!(200)));
    assert_eq!(found["files"][1], json!({"path": at(&sandbox, "a/r.json"), "text": "not json", "modified": 100}));
    assert_eq!(disk::lookup(&at(&sandbox, "[b]/r.json")).unwrap().unwrap()["path"], found["path"]);
    assert_eq!(disk::lookup(&at(&sandbox, "*.none")), Ok(None));
}
