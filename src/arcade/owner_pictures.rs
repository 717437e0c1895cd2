//! The owner's logo and slides. The arcade says which it wants and how large; its host reads them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Arcade;
use super::screens::Screen;
use super::screens::slide::{Slide, slide_room};
use super::screens::title::name_place;
use crate::engine::geometry::Size;
use crate::engine::paint::Image;

/// What the config names, and the room that there is for each on the screen.
#[derive(Clone, Default, PartialEq)]
pub struct PictureSources {
    pub logo: Option<PathBuf>,
    pub logo_room: Size,
    pub slides: Option<PathBuf>,
    pub slide_room: Size,
}

#[derive(Clone, Default)]
pub struct WantedPictures {
    pub sources: PictureSources,
    /// The slide on the screen, if there is one, and the next.
    pub slides: Vec<Arc<Path>>,
}

#[derive(Clone, Default, PartialEq)]
pub struct OwnerPictures {
    pub logo: Option<Image>,
    /// Every slide that can be shown, in order.
    pub slides: Arc<[Arc<Path>]>,
    /// The pixels of those that were wanted.
    pub loaded: Vec<(Arc<Path>, Image)>,
    /// The host loads what is wanted before it draws, so a slide need not wait for its pixels.
    pub is_loaded_on_demand: bool,
}

impl Arcade {
    /// Whether any picture is configured. Unlike [`Self::wanted_pictures`], it allocates nothing.
    pub fn wants_pictures(&self) -> bool {
        self.config().cabinet.logo.is_some() || self.config().attract.slides.is_some()
    }

    /// It changes only when [`Self::prefetch_key`] does.
    pub fn wanted_pictures(&self) -> WantedPictures {
        let (config, view) = (self.config(), self.context.view(self.entered));
        let sources = PictureSources {
            logo: config.cabinet.logo.clone(),
            logo_room: name_place(&view).size(),
            slides: config.attract.slides.clone(),
            slide_room: slide_room(&view).size(),
        };
        let slides = self.slide().into_iter().chain(self.next_slide()).cloned().collect();
        WantedPictures { sources, slides }
    }

    pub fn set_pictures(&mut self, pictures: OwnerPictures) {
        if pictures == self.pictures {
            return;
        }
        // If the last slide has gone, the turn passes on from the nearest one before it.
        let before = self.pictures.slides.iter().rev();
        let mut before = before.skip_while(|file| Some(*file) != self.last_slide.as_ref());
        self.last_slide = before.find(|file| pictures.slides.contains(file)).cloned();
        self.pictures = pictures;
        self.revision += 1;
        match &self.screen {
            Screen::Slide(slide) if !self.pictures.slides.contains(&slide.file) => {
                self.show_demo(slide.next_demo)
            }
            _ => {}
        }
    }

    pub fn shows_logo(&self) -> bool {
        matches!(self.screen, Screen::Title) && self.config().cabinet.logo.is_some()
    }

    /// The file of the slide on the screen.
    pub(super) fn slide(&self) -> Option<&Arc<Path>> {
        match &self.screen {
            Screen::Slide(slide) => Some(&slide.file),
            _ => None,
        }
    }

    pub(super) fn slide_image(&self, file: &Arc<Path>) -> Option<&Image> {
        let room = slide_room(&self.context.view(self.entered)).size();
        let (_, image) = self.pictures.loaded.iter().find(|(loaded, _)| loaded == file)?;
        image.fits(room).then_some(image)
    }

    /// Shows the slide whose turn it is. One that is not ready keeps its turn for the next time.
    pub(super) fn show_slide_before_demo(&mut self, next_demo: usize) {
        let is_ready =
            |file: &_| self.pictures.is_loaded_on_demand || self.slide_image(file).is_some();
        match self.next_slide().cloned().filter(is_ready) {
            Some(file) => {
                self.last_slide = Some(file.clone());
                self.enter(Screen::Slide(Slide { file, next_demo }));
            }
            None => self.show_demo(next_demo),
        }
    }

    fn next_slide(&self) -> Option<&Arc<Path>> {
        let slides = &self.pictures.slides;
        let mut from_last =
            slides.iter().skip_while(|file| Some(*file) != self.last_slide.as_ref());
        from_last.nth(1).or(slides.first())
    }
}
