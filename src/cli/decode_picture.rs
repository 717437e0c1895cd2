use crate::daemon::pictures::decode::Purpose;
use crate::daemon::pictures::decoder_process;
use crate::engine::geometry::Size;

/// Scale the picture on standard input, as the cabinet asks for its logo and slides
#[derive(clap::Args)]
#[command(hide = true)]
pub struct Args {
    #[arg(value_parser = clap::value_parser!(i32).range(1..=4096))]
    width: i32,
    #[arg(value_parser = clap::value_parser!(i32).range(1..=4096))]
    height: i32,
    #[arg(long)]
    logo: bool,
}

pub fn run(Args { width, height, logo }: Args) -> anyhow::Result<()> {
    let purpose = if logo { Purpose::Logo } else { Purpose::Slide };
    let is_picture = decoder_process::serve(purpose, Size::new(width, height))?;
    anyhow::ensure!(is_picture, "the picture cannot be used");
    Ok(())
}
