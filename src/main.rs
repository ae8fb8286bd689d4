fn main() -> std::process::ExitCode {
    capt_hook::cli::main()
}
