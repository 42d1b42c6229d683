//! What crosses from C and back: pointers that may be null, text, and errors.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

pub(crate) type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

thread_local! {
    static ERROR: RefCell<CString> = RefCell::default();
}

/// Why the latest call on this thread that failed did so, in UTF-8. It stays valid until the next failure there.
#[unsafe(no_mangle)]
pub extern "C" fn mmt_error() -> *const c_char {
    ERROR.with_borrow(|error| error.as_ptr())
}

/// Gives `failed` if the work fails. A panic would be our own fault, and must still not take a game down.
pub(crate) fn guarded<T>(failed: T, work: impl FnOnce() -> Outcome<T>) -> T {
    let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| Err("a fault in the tile library".into()));
    outcome.unwrap_or_else(|why| {
        ERROR.set(c_text(&why.to_string()));
        failed
    })
}

pub(crate) fn c_text(text: &str) -> CString {
    CString::new(text.replace('\0', "?")).unwrap_or_default()
}

pub(crate) fn needed<T>(value: Option<T>, name: &str) -> Outcome<T> {
    value.ok_or_else(|| format!("`{name}` is NULL").into())
}

/// `pointer` must be null, or point to text that ends in a zero and outlives `'a`.
pub(crate) unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Outcome<&'a str> {
    needed(std::ptr::NonNull::new(pointer.cast_mut()), name)?;
    // SAFETY: it is not null, so the caller has promised the rest.
    unsafe { CStr::from_ptr(pointer) }.to_str().map_err(|_| format!("`{name}` is not UTF-8").into())
}

/// `pointer` must be null, or point to `count` values that outlive `'a`.
pub(crate) unsafe fn values<'a, T>(pointer: *const T, count: usize, name: &str) -> Outcome<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    needed(std::ptr::NonNull::new(pointer.cast_mut()), name)?;
    // The -1 of a failed `ftell` arrives here as the largest size there is.
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(format!("the length of `{name}` is negative or too large").into());
    }
    // SAFETY: it is not null and its length fits, so the caller has promised the rest.
    Ok(unsafe { std::slice::from_raw_parts(pointer, count) })
}
