//! Gives the shared library the name that it has once it is installed.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let target = |key| env::var(format!("CARGO_CFG_TARGET_{key}")).unwrap_or_default();
    let major = env!("CARGO_PKG_VERSION_MAJOR");
    let name = if target("VENDOR") == "apple" {
        format!("-install_name,@rpath/libwayfield.{major}.dylib")
    } else if target("FAMILY") == "unix" {
        format!("-soname,libwayfield.so.{major}")
    } else {
        return;
    };
    println!("cargo::rustc-link-arg-cdylib=-Wl,{name}");
}
