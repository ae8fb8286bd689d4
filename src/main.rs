fn main() -> std::process::ExitCode {
    capt_hook::cli::main()
}

/// The C library calls this in place of `main` (see `build.rs`), so that an event is judged without the set-up of
/// Rust's runtime, which parses `/proc/self/maps`. The hook installs its own signal handlers.
#[cfg(wrapped_main)]
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
extern "C" fn __wrap_main(count: std::ffi::c_int, words: *const *const std::ffi::c_char) -> std::ffi::c_int {
    unsafe extern "C" {
        fn __real_main(count: std::ffi::c_int, words: *const *const std::ffi::c_char) -> std::ffi::c_int;
    }
    let mut streams = [0, 1, 2].map(|fd| libc::pollfd { fd, events: 0, revents: 0 });
    // SAFETY: the pointer and the length are those of the array.
    let polled = unsafe { libc::poll(streams.as_mut_ptr(), 3, 0) };
    // The runtime reopens a closed stream, which the next file to be opened would otherwise become.
    if polled >= 0 && streams.iter().all(|stream| stream.revents & libc::POLLNVAL == 0) {
        capt_hook::cli::run_if_hook();
    }
    // SAFETY: these are the arguments that the C library gave.
    unsafe { __real_main(count, words) }
}

/// SQLite's full-text search, which is never used here, is the one caller of the C maths library. Supplying its one
/// function saves loading that library on every event.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
#[unsafe(no_mangle)]
extern "C" fn log(number: f64) -> f64 {
    libm::log(number)
}
