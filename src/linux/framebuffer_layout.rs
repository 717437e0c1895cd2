//! Checks the layout that a framebuffer driver reports, since some report impossible values.

use crate::engine::geometry::{Rotation, Size};
use crate::engine::render::{Channel, PixelFormat, Surface};

/// The parts of `fb_var_screeninfo` and `fb_fix_screeninfo` that say where pixels lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ScreenInfo {
    pub width: u32,
    pub height: u32,
    pub virtual_height: u32,
    pub x_offset: u32,
    pub y_offset: u32,
    pub bits_per_pixel: u32,
    pub line_length: u32,
    /// The size of the video memory, or 0 if the driver does not say.
    pub memory: u32,
    /// Red, green, blue and alpha.
    pub channels: [Channel; 4],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub surface: Surface,
    /// Where in the mapping the visible picture begins.
    pub start: usize,
}

impl ScreenInfo {
    /// A layout that lies wholly within the driver's memory, or why there is none.
    pub fn layout(&self, rotation: Rotation) -> Result<Layout, String> {
        let Self { width, height, bits_per_pixel, line_length, .. } = *self;
        if ![16, 24, 32].contains(&bits_per_pixel) {
            return Err(format!("has {bits_per_pixel} bits a pixel, not 16, 24 or 32"));
        }
        let side = |side| i32::try_from(side).ok().filter(|n| Size::SCREEN_SIDES.contains(n));
        let Some(size) = side(width).zip(side(height)).map(|(w, h)| Size::new(w, h)) else {
            let (least, most) = Size::SCREEN_SIDES.into_inner();
            return Err(format!("is {width}x{height}, and a side must be from {least} to {most}"));
        };
        let bytes = u64::from(bits_per_pixel / 8);
        let (stride, row) = (u64::from(line_length), u64::from(width) * bytes);
        let length = stride * u64::from(height - 1) + row;
        let mapped = line_length.checked_mul(self.virtual_height).unwrap_or(0);
        let memory = u64::from(if self.memory == 0 { mapped } else { mapped.min(self.memory) });
        if stride < row || length > memory {
            return Err(format!(
                "reports rows of {stride} bytes in {memory} bytes of memory, which cannot hold \
                 {width}x{height} at {bits_per_pixel} bits"
            ));
        }
        // An offset that points outside the memory is not one that the hardware is showing.
        let (down, across) = (u64::from(self.y_offset) * stride, u64::from(self.x_offset) * bytes);
        let fits = across + row <= stride && down <= memory && down + across + length <= memory;
        let surface =
            Surface { stride: stride as usize, rotation, ..Surface::packed(size, self.format()) };
        Ok(Layout { surface, start: if fits { (down + across) as usize } else { 0 } })
    }

    /// The driver's channels if they are possible, else the usual ones for the depth.
    fn format(&self) -> PixelFormat {
        let bytes = self.bits_per_pixel as usize / 8;
        let mut taken = 0u32;
        let [red, green, blue, alpha] = self.channels.map(|channel| {
            let Channel { offset, bits } = channel;
            let fits = (1..=8).contains(&bits) && offset <= self.bits_per_pixel - bits;
            let mask = fits.then(|| ((1u32 << bits) - 1) << offset).filter(|m| m & taken == 0)?;
            taken |= mask;
            Some(channel)
        });
        match (red, green, blue) {
            (Some(red), Some(green), Some(blue)) => {
                PixelFormat { bytes, red, green, blue, alpha: alpha.unwrap_or(Channel::ABSENT) }
            }
            _ if bytes == 2 => PixelFormat::RGB565,
            _ => PixelFormat { bytes, ..PixelFormat::XRGB8888 },
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::engine::colour::Colour;
    use crate::engine::geometry::Rect;
    use crate::engine::render::Renderer;
    use crate::engine::scene::Scene;
    use crate::input::devices::{Settings, Spot, on_picture};

    const PADDED: ScreenInfo = ScreenInfo {
        width: 1366,
        height: 768,
        virtual_height: 1536,
        x_offset: 0,
        y_offset: 0,
        bits_per_pixel: 16,
        line_length: 2752,
        memory: 2752 * 1536,
        channels: [Channel::new(0, 5), Channel::new(5, 6), Channel::new(11, 5), Channel::ABSENT],
    };

    fn layout(info: ScreenInfo) -> Result<Layout, String> {
        info.layout(Rotation::None)
    }

    #[test]
    fn rows_and_colours_lie_where_the_driver_says() {
        let surface = layout(PADDED).unwrap().surface;
        assert_eq!((surface.stride, surface.format.red), (2752, Channel::new(0, 5)));
    }

    /// The layouts are those that real screens have been seen to report.
    #[test]
    fn in_every_layout_and_rotation_each_corner_is_drawn_where_a_finger_finds_it() {
        let eights = |offsets: [u32; 3], alpha| {
            let [red, green, blue] = offsets.map(|offset| Channel::new(offset, 8));
            [red, green, blue, alpha]
        };
        let rgb565 = [(11, 5), (5, 6), (0, 5), (0, 0)].map(|(at, bits)| Channel::new(at, bits));
        let xrgb = eights([16, 8, 0], Channel::ABSENT);
        let [argb, abgr] = [[16, 8, 0], [0, 8, 16]].map(|at| eights(at, Channel::new(24, 8)));
        for (width, height, bits_per_pixel, line_length, channels) in [
            (1366, 768, 16, 2752, rgb565),
            (1280, 720, 32, 7680, argb),
            (1920, 1080, 32, 7680, xrgb),
            (800, 480, 32, 3200, argb),
            (800, 480, 24, 2400, xrgb),
            (320, 240, 16, 640, rgb565),
            (480, 800, 16, 1024, rgb565),
            (1100, 790, 32, 4416, xrgb),
            (1920, 1200, 16, 3840, rgb565),
            (1080, 1280, 32, 4352, argb),
            (800, 600, 16, 1600, rgb565),
            (800, 600, 32, 3200, argb),
            (480, 272, 32, 1920, xrgb),
            (480, 272, 32, 1920, abgr),
        ] {
            let info = ScreenInfo {
                width,
                height,
                bits_per_pixel,
                line_length,
                channels,
                memory: 0,
                ..PADDED
            };
            [Rotation::None, Rotation::Quarter, Rotation::Half, Rotation::ThreeQuarters]
                .into_iter()
                .for_each(|rotation| assert_touch_finds_what_is_drawn(info, rotation));
        }
    }

    /// Draws red, green and blue under a finger in three of the panel's corners.
    fn assert_touch_finds_what_is_drawn(info: ScreenInfo, rotation: Rotation) {
        let surface = info.layout(rotation).unwrap().surface;
        let settings =
            Settings { picture: surface.upright_size(), rotation, ..Settings::default() };
        let corners = [(0, 0, 0xff0000), (1, 0, 0x00ff00), (0, 1, 0x0000ff)];
        let (mut scene, mut renderer) = (Scene::default(), Renderer::new(surface));
        let mut pixels = vec![0; surface.length()];
        scene.begin(settings.picture);
        for (x, y, colour) in corners {
            let at = on_picture(Spot { x: x.into(), y: y.into() }, 1.0, &settings).unwrap();
            scene.fill(Rect::new(at.x, at.y, 1, 1), Colour::rgb(colour));
        }
        renderer.draw(&scene, &mut pixels);

        let mask = |Channel { offset, bits }| ((1u32 << bits) - 1) << offset;
        let bytes = info.bits_per_pixel / 8;
        for ((x, y, _), channel) in corners.into_iter().zip(info.channels) {
            let at = y * (info.height - 1) * info.line_length + x * (info.width - 1) * bytes;
            let pixel = pixels[at as usize..][..bytes as usize].iter();
            let value = pixel.rfold(0, |value, &byte| (value << 8) | u32::from(byte));
            let lit = info.channels.iter().fold(0, |all, &channel| all | mask(channel)) & value;
            assert_eq!(lit, mask(channel) | mask(info.channels[3]), "{info:?} {rotation:?}");
        }
    }

    #[test]
    fn a_panned_screen_is_drawn_where_it_is_shown_unless_that_is_impossible() {
        let start =
            |y_offset| layout(ScreenInfo { x_offset: 2, y_offset, ..PADDED }).unwrap().start;
        assert_eq!((start(768), start(769)), (768 * 2752 + 4, 0));
    }

    #[test]
    fn missing_or_overlapping_channels_give_way_to_the_usual_ones() {
        for channel in [Channel::ABSENT, Channel::new(0, 5), Channel::new(99, 8)] {
            let layout = layout(ScreenInfo { channels: [channel; 4], ..PADDED }).unwrap();
            assert_eq!(layout.surface.format, PixelFormat::RGB565);
        }
    }

    #[test]
    fn what_cannot_be_drawn_on_is_refused_with_the_reason() {
        for (info, reason) in [
            (ScreenInfo { bits_per_pixel: 8, ..PADDED }, "8 bits a pixel"),
            (ScreenInfo { width: 0, ..PADDED }, "is 0x768"),
            (ScreenInfo { line_length: 1366, ..PADDED }, "cannot hold"),
            (ScreenInfo { memory: 4096, ..PADDED }, "cannot hold"),
        ] {
            assert!(layout(info).unwrap_err().contains(reason), "{reason}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn no_screen_info_leads_outside_the_mapping(
            numbers in prop::array::uniform5(prop_oneof![0..4000u32, any::<u32>()]),
        ) {
            let [virtual_height, x_offset, y_offset, line_length, height] = numbers;
            let info = ScreenInfo {
                width: 320, height, virtual_height, x_offset, y_offset, line_length, ..PADDED
            };
            if let Ok(Layout { surface, start }) = layout(info) {
                prop_assert!(start + surface.length() <= (line_length * virtual_height) as usize);
            }
        }
    }
}
