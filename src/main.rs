fn main() -> std::process::ExitCode {
    cabinet::main()
}
