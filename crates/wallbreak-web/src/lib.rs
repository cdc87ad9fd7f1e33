//! The engine as a WebAssembly module, for the npm package in `web/package`.
//!
//! A message, either way, is a JSON text followed by raw bytes for what is large: files, cells and fields.
//! The module imports nothing, and so needs no generated glue and no tool but cargo.

mod cells;
mod dispatch;
mod files;
mod live;
mod message;
mod options;
mod questions;
mod wiring;

use std::cell::RefCell;

use dispatch::Dispatcher;
use message::Failure;

#[derive(Default)]
struct Module {
    dispatcher: Dispatcher,
    /// The request until it is answered, and then the reply.
    buffer: Vec<u8>,
}

thread_local! {
    static MODULE: RefCell<Module> = RefCell::default();
}

/// Makes room for a request of `len` bytes, and says where to write it: null if there is no memory for it.
#[allow(unsafe_code, reason = "exports a symbol")]
// SAFETY: nothing else in the module has this name.
#[unsafe(no_mangle)]
pub extern "C" fn wallbreak_reserve(len: usize) -> *mut u8 {
    MODULE.with_borrow_mut(|Module { buffer, .. }| {
        *buffer = Vec::new();
        if buffer.try_reserve_exact(len).is_err() {
            return std::ptr::null_mut();
        }
        buffer.resize(len, 0);
        buffer.as_mut_ptr()
    })
}

/// Answers the request, whose first `json_len` bytes are its JSON. The reply lasts until the next call. It
/// starts with the lengths of its two parts, in four little-endian bytes each.
#[allow(unsafe_code, reason = "exports a symbol")]
// SAFETY: nothing else in the module has this name.
#[unsafe(no_mangle)]
pub extern "C" fn wallbreak_answer(json_len: usize) -> *const u8 {
    MODULE.with_borrow_mut(|Module { dispatcher, buffer }| {
        let (json, bytes) = buffer.split_at(json_len.min(buffer.len()));
        *buffer = dispatcher.answer(json, bytes).unwrap_or_else(Failure::into_reply).into_bytes();
        buffer.as_ptr()
    })
}
