//! The fonts that text is shaped with: the owner's, and DejaVu Sans Bold.

use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, LazyLock, Mutex, PoisonError, Weak};

use rustybuzz::{Direction, Face, UnicodeBuffer};
use ttf_parser::{GlyphId, Tag};

use crate::engine::paint::lettering::dejavu_bold;
use crate::engine::paint::{Path, font_path};

/// The weight that suits the lettering. Some variable fonts are hairlines unless asked for one.
const BOLD: u16 = 700;

self_cell::self_cell!(
    struct FontFile {
        owner: Box<[u8]>,
        #[covariant]
        dependent: Face,
    }
);

/// A TrueType or OpenType font. A clone is cheap.
#[derive(Clone)]
pub struct OwnerFont(Arc<FontFile>);

impl OwnerFont {
    /// Of a collection, the first font is taken.
    pub fn parse(file: &[u8]) -> Result<Self, String> {
        // Every reload reads the file again, and configs that overlap must not each hold 20 MB.
        static LAST: Mutex<Weak<FontFile>> = Mutex::new(Weak::new());
        let last = || LAST.lock().unwrap_or_else(PoisonError::into_inner);
        let known = last().upgrade();
        if let Some(same) = known.filter(|known| **known.borrow_owner() == *file) {
            return Ok(Self(same));
        }
        let font = Arc::new(FontFile::try_new(file.into(), |file| face_in(file))?);
        *last() = Arc::downgrade(&font);
        Ok(Self(font))
    }

    pub(super) fn font(&self) -> Font<'_> {
        Font { face: self.0.borrow_dependent(), is_built_in: false }
    }
}

fn face_in(file: &[u8]) -> Result<Face<'_>, String> {
    let refusal = |cause: &str| format!("{cause}; use a whole .ttf, .otf or .ttc file");
    if file.starts_with(b"wOF") {
        return Err(refusal("it is a web font (WOFF)"));
    }
    let not_a_font = |error| refusal(&format!("it is not a TrueType or OpenType font ({error})"));
    let mut records =
        ttf_parser::RawFace::parse(file, 0).map_err(not_a_font)?.table_records.into_iter();
    if records.any(|table| u64::from(table.offset) + u64::from(table.length) > file.len() as u64) {
        return Err(refusal("it is cut short"));
    }
    let mut face = ttf_parser::Face::parse(file, 0).map_err(not_a_font)?;
    let tables = face.tables();
    if tables.glyf.is_none() && tables.cff.is_none() && tables.cff2.is_none() {
        return Err("it has no outlines; use a font that is not made of bitmaps".into());
    }
    if !tables.cmap.is_some_and(|cmap| cmap.subtables.into_iter().any(|it| it.is_unicode())) {
        return Err("it has no table of Unicode characters; use a Unicode font".into());
    }
    face.set_variation(Tag::from_bytes(b"wght"), BOLD.into());
    Ok(Face::from_face(face))
}

impl PartialEq for OwnerFont {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for OwnerFont {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "a font of {} bytes", self.0.borrow_owner().len())
    }
}

#[derive(Clone, Copy)]
pub(super) struct Font<'a> {
    face: &'a Face<'a>,
    pub is_built_in: bool,
}

/// A glyph as the shaper placed it, in the font's units.
pub(super) struct Placed {
    /// Where its letter begins in the text, in bytes.
    pub cluster: usize,
    pub is_missing: bool,
    pub advance: f32,
    pub offset: (f32, f32),
    pub path: Option<Path>,
}

impl Font<'_> {
    pub fn built_in() -> Font<'static> {
        static DEJAVU: LazyLock<Face> = LazyLock::new(|| {
            Face::from_slice(dejavu_bold(), 0).expect("the DejaVu crate holds a valid font")
        });
        Font { face: &DEJAVU, is_built_in: true }
    }

    pub fn has(self, character: char) -> bool {
        self.face.glyph_index(character).is_some_and(|glyph| glyph.0 != 0)
    }

    pub fn units_per_em(self) -> f32 {
        self.face.units_per_em() as f32
    }

    pub fn is_bold(self) -> bool {
        self.face.weight().to_number() >= BOLD - 100
            || self.face.has_non_default_variation_coordinates()
    }

    /// The glyphs of a text in one script, from left to right. `None` if the font's tables are so
    /// damaged that the shaper panics.
    pub fn shape(self, text: &str, is_right_to_left: bool) -> Option<Vec<Placed>> {
        let mut buffer = UnicodeBuffer::new();
        buffer.push_str(text);
        buffer.set_direction(match is_right_to_left {
            true => Direction::RightToLeft,
            false => Direction::LeftToRight,
        });
        buffer.set_flags(rustybuzz::BufferFlags::REMOVE_DEFAULT_IGNORABLES);
        let shape = || {
            let shaped = rustybuzz::shape(self.face, &[], buffer);
            let glyphs = shaped.glyph_infos().iter().zip(shaped.glyph_positions());
            let placed = glyphs.map(|(glyph, at)| Placed {
                cluster: glyph.cluster as usize,
                is_missing: glyph.glyph_id == 0,
                advance: at.x_advance as f32,
                offset: (at.x_offset as f32, at.y_offset as f32),
                path: font_path(self.face, GlyphId(glyph.glyph_id as u16)),
            });
            placed.collect()
        };
        catch_unwind(AssertUnwindSafe(shape)).ok()
    }
}
