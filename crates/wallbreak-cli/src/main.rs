//! The `wallbreak` command.

#[cfg(target_os = "linux")]
mod arena;

use std::process::ExitCode;

#[cfg(target_os = "linux")]
#[global_allocator]
static ARENA: arena::Arena = arena::Arena::new();

fn main() -> ExitCode {
    #[cfg(target_os = "linux")]
    #[allow(unsafe_code, reason = "see the arena's module")]
    // SAFETY: this is the only call.
    unsafe {
        ARENA.open();
    }
    wallbreak_cli::run(std::env::args_os()).into()
}
