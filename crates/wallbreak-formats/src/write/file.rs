//! Files that are written whole or not at all, and never over an input.

use std::fs::{self, File};
use std::io::{self, BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

/// Links followed before a chain of them counts as a loop.
const MOST_LINKS: usize = 40;

/// Refuses a path that [`file()`] would refuse, so that a long search need not come first.
pub fn check_file(path: &Path, inputs: &[impl AsRef<Path>]) -> io::Result<()> {
    let about = match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
            return match folder.is_none_or(Path::is_dir) {
                true => Ok(()),
                false => Err(io::Error::new(ErrorKind::NotFound, "its folder does not exist")),
            };
        }
        about => about?,
    };
    if about.is_dir() {
        return Err(io::Error::new(ErrorKind::IsADirectory, "this is a folder"));
    }
    // To open a pipe could wait for ever, so only plain files are compared.
    let output = about.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let handle = |input: &Path| match input == "-" {
        true => Handle::stdin().ok(),
        false => input.is_file().then(|| Handle::from_path(input).ok()).flatten(),
    };
    if output.is_some() && inputs.iter().any(|input| handle(input.as_ref()) == output) {
        return Err(io::Error::new(
            ErrorKind::InvalidInput,
            "this is an input file, which is never overwritten",
        ));
    }
    if about.permissions().readonly() {
        return Err(io::Error::new(ErrorKind::PermissionDenied, "this file is read-only"));
    }
    Ok(())
}

/// Has `write` fill a new file, which takes the place of `path` only once it is complete.
///
/// A path that is one of `inputs`, by any name or link, is refused; among them `-` is standard input. A link
/// is written through, and a pipe or a device is written directly.
pub fn file(
    path: &Path,
    inputs: &[impl AsRef<Path>],
    write: impl FnOnce(&mut BufWriter<File>) -> io::Result<()>,
) -> io::Result<()> {
    check_file(path, inputs)?;
    let fill = |file| {
        let mut out = BufWriter::with_capacity(1 << 16, file);
        write(&mut out).and_then(|()| out.flush())
    };
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return fill(File::options().write(true).open(path)?);
    }
    let target = follow_links(path);
    let (draft, file) = create_draft(&target)?;
    let written = old
        .map_or(Ok(()), |old| file.set_permissions(old.permissions()))
        .and_then(|()| fill(file))
        .and_then(|()| fs::rename(&draft, &target));
    // The first error is the one to report.
    written.inspect_err(|_| drop(fs::remove_file(&draft)))
}

/// Unlike `canonicalize`, this also follows a link to a file that does not exist yet.
fn follow_links(path: &Path) -> PathBuf {
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), follow).take(MOST_LINKS).last().unwrap_or_default()
}

/// A hidden file in the target's folder, from where a rename cannot fail halfway.
fn create_draft(target: &Path) -> io::Result<(PathBuf, File)> {
    let mut attempt = 0;
    loop {
        let draft = target.with_file_name(format!(".wallbreak-{}-{attempt}.part", std::process::id()));
        match File::create_new(&draft) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => attempt += 1,
            created => return Ok((draft, created?)),
        }
    }
}
