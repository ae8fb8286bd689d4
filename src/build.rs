//! Link options that shorten start-up, which is most of what an ordinary event costs. They are set here because
//! `cargo install` ignores `.cargo/config.toml` for a package from git or a registry.

use std::env::var;
use std::path::Path;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=src/build.rs");
    println!("cargo::rerun-if-changed=src/hot_code.ld");
    println!("cargo::rustc-check-cfg=cfg(wrapped_main)");
    let is = |name: &str, value: &str| var(name).is_ok_and(|actual| actual == value);
    let is_static = var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|features| features.contains("crt-static"));
    if !is("CARGO_CFG_TARGET_OS", "linux") || !is("CARGO_CFG_TARGET_ENV", "gnu") || is_static {
        return;
    }
    // A position-independent binary has 25,000 pointers to fix up on every start.
    link_with("-no-pie");
    // See `main.rs`.
    link_with("-Wl,--wrap=main");
    println!("cargo::rustc-cfg=wrapped_main");
    // With the unwinder linked in, there is one shared library fewer to load. Not every system has it.
    let unwinder = "-Wl,--whole-archive,-l:libgcc_eh.a,--no-whole-archive";
    if empty_program(unwinder).is_some() {
        link_with(unwinder);
    }
    // LLD takes seconds over the script, and GNU ld more than ten minutes.
    let script = format!("-T{}/src/hot_code.ld", var("CARGO_MANIFEST_DIR").unwrap_or_default());
    let is_by_lld = |program: Vec<u8>| String::from_utf8_lossy(&program).contains("Linker: LLD");
    if is("PROFILE", "release") && empty_program("-no-pie").is_some_and(is_by_lld) && empty_program(&script).is_some() {
        link_with(&script);
    }
}

fn link_with(option: &str) {
    println!("cargo::rustc-link-arg-bins={option}");
}

/// A program that is linked as ours will be, with one more option, if the linker accepts that.
fn empty_program(option: &str) -> Option<Vec<u8>> {
    let source = Path::new(&var("OUT_DIR").ok()?).join("empty.rs");
    std::fs::write(&source, "fn main() {}").ok()?;
    let mut rustc = Command::new(var("RUSTC").ok()?);
    rustc.arg(&source).arg("-o").arg(source.with_extension("")).args(["--target", &var("TARGET").ok()?]);
    rustc.args(var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default().split_terminator('\x1f'));
    rustc.args(var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    let linked = rustc.arg(format!("-Clink-arg={option}")).output().ok()?.status.success();
    std::fs::read(source.with_extension("")).ok().filter(|_| linked)
}
