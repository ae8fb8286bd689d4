//! Link options that shorten start-up, which is most of what an ordinary event costs. They are set here because
//! `cargo install` ignores `.cargo/config.toml` for a package from git or a registry.

use std::env::var;
use std::process::Command;

fn main() {
    println!("cargo::rerun-if-changed=src/build.rs");
    let is = |name: &str, value: &str| var(name).is_ok_and(|actual| actual == value);
    let is_static = var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|features| features.contains("crt-static"));
    if !is("CARGO_CFG_TARGET_OS", "linux") || !is("CARGO_CFG_TARGET_ENV", "gnu") || is_static {
        return;
    }
    // A position-independent binary has 25,000 pointers to fix up on every start.
    println!("cargo::rustc-link-arg-bins=-no-pie");
    // With the unwinder linked in, there is one shared library fewer to load.
    if var("HOST") == var("TARGET") && has_static_unwinder() {
        println!("cargo::rustc-link-arg-bins=-Wl,--whole-archive,-l:libgcc_eh.a,--no-whole-archive");
    }
}

fn has_static_unwinder() -> bool {
    let linker = var("RUSTC_LINKER").unwrap_or_else(|_| "cc".to_owned());
    // A compiler that cannot find the file prints its bare name.
    Command::new(linker).arg("-print-file-name=libgcc_eh.a").output().is_ok_and(|found| found.stdout.starts_with(b"/"))
}
