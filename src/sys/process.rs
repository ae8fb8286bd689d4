//! This process and its neighbours.

pub fn parent_id() -> u32 {
    std::os::unix::process::parent_id()
}

/// Call this before looking up a host name. A static C library would load the name services that `nsswitch.conf` lists
/// from the host, and those of another version can crash it. So a static binary asks only `/etc/hosts` and DNS.
#[allow(unsafe_code)]
pub fn prepare_name_lookups() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        use std::ffi::{c_char, c_int};

        // From `nss.h`.
        unsafe extern "C" {
            fn __nss_configure_lookup(database: *const c_char, services: *const c_char) -> c_int;
        }
        static PREPARED: std::sync::Once = std::sync::Once::new();
        // SAFETY: both strings are static, and no look-up starts before this has returned.
        PREPARED.call_once(|| unsafe {
            let has_dynamic_loader = libc::getauxval(libc::AT_BASE) != 0;
            if !has_dynamic_loader {
                __nss_configure_lookup(c"hosts".as_ptr(), c"files dns".as_ptr());
            }
        });
    }
}
