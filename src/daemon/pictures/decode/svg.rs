//! SVG, drawn at the size at which it is shown. It reads no other file but fonts.

use std::io::{Cursor, Read};
use std::sync::{Arc, OnceLock};

use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::fontdb::{Database, Source};
use resvg::usvg::roxmltree::{Document, Node, ParsingOptions};
use resvg::usvg::{self, ImageHrefResolver, ImageKind, Options, Tree};

use super::format::{CUT_SHORT, Format};
use super::raster;
use super::resample::Resampler;
use super::size::{blank, fitted, size_of};
use crate::config;
use crate::engine::geometry::Size;
use crate::engine::paint::lettering::dejavu_bold;

/// A drawing of up to this many pixels is made twice as large first if it has rasters in it,
/// since resvg skips pixels when it scales those down.
const LARGEST_OVERSAMPLED: usize = 1920 * 1080;
/// An SVG's size is in fractions. Its shape is kept in whole numbers, with this as the long side.
const SHAPE: f32 = 65_536.0;

pub fn draw(mut file: impl Read, room: Size) -> Result<Pixmap, String> {
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes).map_err(|error| format!("{error}; copy it again"))?;
    let parser = Parser { room, fault: OnceLock::new(), has_rasters: OnceLock::new() };
    let tree = parser.parse(bytes)?;
    if let Some(fault) = parser.fault.into_inner() {
        return Err(fault);
    }

    if let Some(letters) = missing_letters(tree.root()) {
        return Err(format!(
            "no font here has its {letters:?}; convert its text to paths, or install such a font"
        ));
    }

    let (width, height) = (tree.size().width(), tree.size().height());
    let side = |length: f32| ((length / width.max(height) * SHAPE).round() as i32).max(1);
    let size = fitted(Size::new(side(width), side(height)), room);
    let is_oversampled = parser.has_rasters.get().is_some() && size.area() <= LARGEST_OVERSAMPLED;
    let factor = if is_oversampled { 2 } else { 1 };
    let mut pixmap = blank(Size::new(size.width * factor, size.height * factor));
    let fit = Transform::from_scale(pixmap.width() as f32 / width, pixmap.height() as f32 / height);
    resvg::render(&tree, fit, &mut pixmap.as_mut());
    if pixmap.pixels().iter().all(|pixel| pixel.alpha() == 0) {
        return Err("it draws nothing on its page; export it as PNG".into());
    }
    Ok(if is_oversampled { scaled(&pixmap, size) } else { pixmap })
}

struct Parser {
    room: Size,
    /// The first reason why an image in it is missing, which usvg would pass over in silence.
    fault: OnceLock<String>,
    has_rasters: OnceLock<()>,
}

impl Parser {
    fn parse(&self, mut bytes: Vec<u8>) -> Result<Tree, String> {
        if bytes.starts_with(&[0x1f, 0x8b]) {
            bytes = usvg::decompress_svgz(&bytes).map_err(unsound)?;
        }
        let text = config::decoded(&bytes).ok_or_else(|| unsound("it is not text"))?;
        drop(bytes);
        let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
        let is_cut_short = text.contains("<svg") && !text.contains("</svg");
        let document = Document::parse_with_options(text.trim_start(), options)
            .map_err(|error| if is_cut_short { CUT_SHORT.into() } else { unsound(error) })?;
        if document.root_element().tag_name().name() != "svg" {
            return Err("it is a web page or other XML, not SVG; save the picture itself".into());
        }
        if document.descendants().any(is_flowed_text) {
            return Err("it has an old Inkscape's flowed text; in Inkscape choose Text, Convert \
                        to Text, or export it as PNG"
                .into());
        }
        let has_text = document.descendants().any(|node| node.has_tag_name("text"));
        let fontdb = Arc::new(if has_text { fonts() } else { Database::new() });
        let image_href_resolver = ImageHrefResolver {
            resolve_data: Box::new(|_, data, _| {
                let fault =
                    |cause| self.fault.set(format!("a picture inside it is unusable: {cause}"));
                self.embedded(&data).map_err(fault).ok()
            }),
            resolve_string: Box::new(|link, _| {
                let link: String = link.chars().take(80).collect();
                let cure = "embed that picture in it, or export it as PNG";
                _ = self
                    .fault
                    .set(format!("it links to {link:?}, and links are not followed; {cure}"));
                None
            }),
        };
        Tree::from_xmltree(
            &document,
            &Options { image_href_resolver, fontdb, ..Options::default() },
        )
        .map_err(unsound)
    }

    /// resvg would decode a raster whole, unturned and again at each use, so it gets a small PNG.
    fn embedded(&self, data: &[u8]) -> Result<ImageKind, String> {
        if Format::of(&mut Cursor::new(data))? == Format::Svg {
            return self.parse(data.to_vec()).map(ImageKind::SVG);
        }
        _ = self.has_rasters.set(());
        let cover_room = |size: Size| {
            let share = |room: i32, side: i32| f64::from(room) / f64::from(side);
            let share =
                share(self.room.width, size.width).max(share(self.room.height, size.height));
            let side = |side: i32| (f64::from(side) * share.min(1.0)).ceil() as i32;
            Size::new(side(size.width), side(size.height))
        };
        let (pixmap, Size { width, height }) = raster::decode(&mut Cursor::new(data), &cover_room)?;
        let png = Arc::new(pixmap.encode_png().map_err(unsound)?);
        // The wrapper keeps its size, on which an `image` with no width of its own depends.
        let size = format!(r#"width="{width}" height="{height}""#);
        let wrapper = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" {size}><image {size} href="png" preserveAspectRatio="none"/></svg>"#
        );
        let image_href_resolver = ImageHrefResolver {
            resolve_data: Box::new(|_, _, _| None),
            resolve_string: Box::new(move |_, _| Some(ImageKind::PNG(Arc::clone(&png)))),
        };
        let tree = Tree::from_str(&wrapper, &Options { image_href_resolver, ..Options::default() });
        tree.map(ImageKind::SVG).map_err(unsound)
    }
}

fn unsound(error: impl std::fmt::Display) -> String {
    format!(
        "it is not a sound SVG picture ({error}); export it again as plain SVG in UTF-8, or as PNG"
    )
}

/// The machine's fonts, and the built-in one. usvg takes `serif` for any that is missing.
fn fonts() -> Database {
    let mut fonts = Database::new();
    fonts.load_system_fonts();
    fonts.load_font_source(Source::Binary(Arc::new(dejavu_bold())));
    // Liberation's letters are as wide as Arial's, so most layouts hold.
    let has_liberation = fonts.faces().any(|face| face.post_script_name == "LiberationSans");
    let stand_in = if has_liberation { "Liberation Sans" } else { "DejaVu Sans" };
    fonts.set_serif_family(stand_in);
    fonts.set_sans_serif_family(stand_in);
    fonts
}

/// The first that would be drawn as a box.
fn missing_letters(group: &usvg::Group) -> Option<&str> {
    group.children().iter().find_map(|node| match node {
        usvg::Node::Group(inner) => missing_letters(inner),
        usvg::Node::Text(text) => {
            let mut glyphs = text.layouted().iter().flat_map(|span| &span.positioned_glyphs);
            let missing = glyphs.find(|glyph| glyph.id.0 == 0 && !glyph.text.trim().is_empty());
            missing.map(|glyph| glyph.text.as_str())
        }
        _ => None,
    })
}

/// It was never standard, and usvg would leave it out in silence.
fn is_flowed_text(node: Node) -> bool {
    let is_hidden = |node: Node| {
        let style = node.attribute("style").unwrap_or_default().replace(' ', "");
        node.attribute("display") == Some("none") || style.contains("display:none")
    };
    node.is_text()
        && node.text().is_some_and(|text| !text.trim().is_empty())
        && node.ancestors().any(|node| node.has_tag_name("flowRoot"))
        && !node.ancestors().any(is_hidden)
}

fn scaled(source: &Pixmap, size: Size) -> Pixmap {
    let mut resampler = Resampler::new(size_of(source), size);
    let pixels: &[[u8; 4]] = bytemuck::cast_slice(source.data());
    for (y, row) in pixels.chunks_exact(source.width() as usize).enumerate() {
        resampler.add(y, (0, 1), row.iter().copied());
    }
    resampler.finish()
}
