fn main() -> std::process::ExitCode {
    capt_hook::cli::main()
}

/// SQLite's full-text search, which is never used here, is the one caller of the C maths library. Supplying its one
/// function saves loading that library on every event.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
extern "C" fn log(number: f64) -> f64 {
    libm::log(number)
}
