//! Fuzz targets for the parsers that this project wrote. One binary holds them all, and `FUZZ_TARGET` picks one.

#![no_main]

mod clients;
mod graph;
mod policy;
mod shell;
mod template;
mod transcript;

use std::sync::LazyLock;

static TARGET: LazyLock<fn(&[u8])> = LazyLock::new(|| match std::env::var("FUZZ_TARGET").as_deref() {
    Ok("clients") => clients::fuzz,
    Ok("graph") => graph::fuzz,
    Ok("shell") => shell::fuzz,
    Ok("template") => template::fuzz,
    Ok("transcript") => transcript::fuzz,
    _ => panic!("set FUZZ_TARGET to clients, graph, shell, template or transcript"),
});

libfuzzer_sys::fuzz_target!(init: graph::write_seed(), |bytes: &[u8]| TARGET(bytes));
