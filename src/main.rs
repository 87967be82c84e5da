//! The `carrycost` command.

fn main() -> std::process::ExitCode {
    carrycost::native::main()
}
