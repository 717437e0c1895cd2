//! libasound, loaded at run time.

use std::ffi::{c_char, c_int, c_long, c_uint, c_ulong, c_void};
use std::io;
use std::sync::OnceLock;

use anyhow::{Result, bail};
use libloading::Library;

pub type Handle = *mut c_void;

macro_rules! functions {
    ($(fn $name:ident($($argument:ty),*) $(-> $result:ty)?;)*) => {
        /// The functions that we call, named and typed as in its headers.
        #[allow(non_snake_case)]
        pub struct Alsa {
            $(pub $name: unsafe extern "C" fn($($argument),*) $(-> $result)?,)*
            _library: Library,
        }

        impl Alsa {
            fn load() -> Result<Self, libloading::Error> {
                // SAFETY: libasound has no harmful initialisers, each symbol gets the type that its
                // header declares, and `_library` keeps them mapped.
                unsafe {
                    let library = Library::new("libasound.so.2")?;
                    Ok(Self {
                        $($name: *library.get(stringify!($name).as_bytes())?,)*
                        _library: library,
                    })
                }
            }
        }
    };
}

functions! {
    fn snd_lib_error_set_handler(extern "C" fn()) -> c_int;
    fn snd_config_update_free_global() -> c_int;

    fn snd_pcm_open(*mut Handle, *const c_char, c_int, c_int) -> c_int;
    fn snd_pcm_set_params(Handle, c_int, c_int, c_uint, c_uint, c_int, c_uint) -> c_int;
    fn snd_pcm_get_params(Handle, *mut c_ulong, *mut c_ulong) -> c_int;
    fn snd_pcm_writei(Handle, *const c_void, c_ulong) -> c_long;
    fn snd_pcm_wait(Handle, c_int) -> c_int;
    fn snd_pcm_prepare(Handle) -> c_int;
    fn snd_pcm_close(Handle) -> c_int;

    fn snd_ctl_open(*mut Handle, *const c_char, c_int) -> c_int;
    fn snd_ctl_elem_value_malloc(*mut Handle) -> c_int;
    fn snd_ctl_elem_value_set_interface(Handle, c_int);
    fn snd_ctl_elem_value_set_name(Handle, *const c_char);
    fn snd_ctl_elem_read(Handle, Handle) -> c_int;
    fn snd_ctl_elem_value_get_byte(Handle, c_uint) -> u8;
    fn snd_ctl_elem_value_free(Handle);
    fn snd_ctl_close(Handle) -> c_int;

    fn snd_mixer_open(*mut Handle, c_int) -> c_int;
    fn snd_mixer_attach(Handle, *const c_char) -> c_int;
    fn snd_mixer_selem_register(Handle, *mut c_void, *mut Handle) -> c_int;
    fn snd_mixer_load(Handle) -> c_int;
    fn snd_mixer_first_elem(Handle) -> Handle;
    fn snd_mixer_elem_next(Handle) -> Handle;
    fn snd_mixer_selem_has_playback_volume(Handle) -> c_int;
    fn snd_mixer_selem_get_playback_switch(Handle, c_int, *mut c_int) -> c_int;
    fn snd_mixer_selem_get_playback_dB(Handle, c_int, *mut c_long) -> c_int;
    fn snd_mixer_selem_set_playback_dB_all(Handle, c_long, c_int) -> c_int;
    fn snd_mixer_close(Handle) -> c_int;
}

impl Alsa {
    pub fn get() -> Result<&'static Self> {
        /// Left alone, the library prints several lines for each failed attempt.
        extern "C" fn ignore_error() {}
        static LOADED: OnceLock<Alsa> = OnceLock::new();
        if let Some(alsa) = LOADED.get() {
            return Ok(alsa);
        }
        match Self::load() {
            Ok(alsa) => {
                // SAFETY: a C callee may ignore its arguments.
                unsafe { (alsa.snd_lib_error_set_handler)(ignore_error) };
                Ok(LOADED.get_or_init(|| alsa))
            }
            Err(error) => bail!("cannot load ALSA (install the package libasound2): {error}"),
        }
    }

    /// Its configuration is large, and must be read afresh to learn the routes of a late card.
    pub fn forget_config(&self) {
        // SAFETY: ALSA counts references to its configuration.
        unsafe { (self.snd_config_update_free_global)() };
    }
}

pub fn checked(status: c_int) -> io::Result<()> {
    if status < 0 { Err(io::Error::from_raw_os_error(-status)) } else { Ok(()) }
}
