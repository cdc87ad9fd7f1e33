//! Links a release binary statically on Linux with glibc, where that works.
//!
//! Loading shared libraries takes about as long as solving a million-cell map. `crt-static` would avoid that,
//! but cargo cannot set it for one binary. So the linker is shown a folder in which each system library's
//! name leads to its static archive. `WALLBREAK_DYNAMIC=1` keeps the usual linking.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

const LIBRARIES: [&str; 7] = ["c", "m", "dl", "rt", "util", "pthread", "gcc_s"];
/// Needs threads and unwinding, which are what a static C library can get wrong.
const PROBE: &str = "fn main() { assert!(std::thread::spawn(|| panic!()).join().is_err()) }";

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed=WALLBREAK_DYNAMIC");
    let var = |name| env::var(name).unwrap_or_default();
    let is_wanted = var("PROFILE") == "release"
        && var("TARGET").ends_with("-linux-gnu")
        && var("TARGET") == var("HOST")
        // Flags or a linker of the user's own, such as a sanitizer's, may need shared libraries.
        && ["WALLBREAK_DYNAMIC", "CARGO_ENCODED_RUSTFLAGS", "RUSTC_LINKER"].iter().all(|name| var(name).is_empty());
    if is_wanted && let Some(arguments) = working_arguments(&var("RUSTC"), Path::new(&var("OUT_DIR"))) {
        arguments.iter().for_each(|argument| println!("cargo::rustc-link-arg-bins={argument}"));
    }
}

/// The linker's arguments, if a small program that is linked with them runs.
fn working_arguments(rustc: &str, folder: &Path) -> Option<[String; 2]> {
    for library in LIBRARIES {
        let own = if library == "gcc_s" { String::new() } else { format!("-l:lib{library}.a") };
        let script = format!("GROUP({own} -l:libgcc_eh.a -l:libgcc.a)");
        fs::write(folder.join(format!("lib{library}.so")), script).ok()?;
    }
    let arguments = [format!("-L{}", folder.to_str()?), "-static-pie".into()];
    let (source, program) = (folder.join("probe.rs"), folder.join("probe"));
    fs::write(&source, PROBE).ok()?;
    let mut build = Command::new(rustc);
    build
        .arg(source)
        .arg("-o")
        .arg(&program)
        .args(arguments.iter().map(|argument| format!("-Clink-arg={argument}")));
    let succeeds = |command: &mut Command| command.output().is_ok_and(|output| output.status.success());
    (succeeds(&mut build) && succeeds(&mut Command::new(program))).then_some(arguments)
}
