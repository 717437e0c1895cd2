//! The cabinet in a browser: one page, and WebSockets that join it to a control socket.

mod relay;
pub mod request;
mod speakers;

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::path::PathBuf;

use anyhow::{Context, anyhow};
use tungstenite::handshake::derive_accept_key;

use self::request::{HttpRequest, Refusal};
pub use self::speakers::Speakers;
use crate::control::acceptor::{self, Connection};
use crate::control::server::MOST_VIEWERS;

const PAGE: &str = include_str!("../../../assets/web/index.html");
const FILES: [(&str, &str, &str); 8] = [
    ("/cabinet.css", "text/css", include_str!("../../../assets/web/cabinet.css")),
    ("/cabinet.js", "text/javascript", include_str!("../../../assets/web/cabinet.js")),
    ("/controls.js", "text/javascript", include_str!("../../../assets/web/controls.js")),
    ("/gamepads.js", "text/javascript", include_str!("../../../assets/web/gamepads.js")),
    ("/hints.js", "text/javascript", include_str!("../../../assets/web/hints.js")),
    ("/sound.js", "text/javascript", include_str!("../../../assets/web/sound.js")),
    ("/switches.js", "text/javascript", include_str!("../../../assets/web/switches.js")),
    ("/icon.svg", "image/svg+xml", include_str!("../../../assets/web/icon.svg")),
];
/// The page loads nothing from elsewhere, and no other site may frame or embed any of it.
const POLICY: &str = "Content-Security-Policy: default-src 'self'; frame-ancestors 'none'\r\n\
                      Cross-Origin-Resource-Policy: same-origin\r\n\
                      X-Content-Type-Options: nosniff\r\n\
                      Referrer-Policy: no-referrer\r\n\
                      Cache-Control: no-store\r\n";

const WEB_SOCKETS: acceptor::Quota =
    acceptor::Quota { kind: "two for each page", limit: 2 * MOST_VIEWERS };

pub enum Role {
    /// A cabinet of its own, with sound and slide switches.
    Simulator(Speakers),
    /// A view of a real cabinet. Its token keeps out other users of this machine, who could reach
    /// the port though not the control socket.
    View { token: String },
}

impl Role {
    pub fn view() -> anyhow::Result<Self> {
        let mut secret = [0; 16];
        (File::open("/dev/urandom").and_then(|mut random| random.read_exact(&mut secret)))
            .context("cannot make a token from /dev/urandom")?;
        Ok(Self::View { token: format!("{:032x}", u128::from_ne_bytes(secret)) })
    }

    fn token(&self) -> Option<&str> {
        match self {
            Self::Simulator(_) => None,
            Self::View { token } => Some(token),
        }
    }
}

/// Listens on 127.0.0.1 and nowhere else.
pub fn listen(port: u16) -> anyhow::Result<TcpListener> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
        let cause = match error.kind() {
            ErrorKind::AddrInUse => "another program has it".into(),
            ErrorKind::PermissionDenied => "ports below 1024 are for root".into(),
            _ => error.to_string(),
        };
        anyhow!(
            "cannot listen on port {port}: {cause}; choose another, or --port 0 for any free one"
        )
    })
}

/// Serves the cabinet at `socket` on threads of its own. Returns the page's address.
pub fn serve(listener: TcpListener, socket: PathBuf, role: Role) -> io::Result<String> {
    let query = role.token().map(|token| format!("?token={token}")).unwrap_or_default();
    let address = format!("http://{}/{query}", listener.local_addr()?);
    let site = Site { socket, role };
    acceptor::start(
        move || Ok(listener.accept()?.0),
        move |stream, connection| drop(site.serve(stream, connection)),
    );
    Ok(address)
}

struct Site {
    socket: PathBuf,
    role: Role,
}

impl Site {
    fn serve(&self, mut stream: TcpStream, connection: &Connection) -> anyhow::Result<()> {
        let request = match HttpRequest::read(&mut stream) {
            Ok(request) => request,
            Err(refusal) => return refuse(stream, refusal),
        };
        // These are the same for every cabinet, and the page must load them without a token.
        if let Some((_, kind, text)) = FILES.iter().find(|(path, ..)| *path == request.path) {
            return respond(stream, "200 OK", kind, text);
        }
        if self.role.token().is_some_and(|token| !request.has_token(token)) {
            return refuse(stream, Refusal::NO_TOKEN);
        }
        let speakers = match &self.role {
            Role::Simulator(speakers) => Some(speakers),
            Role::View { .. } => None,
        };
        match (request.path.as_str(), request.websocket_key, speakers) {
            ("/", None, _) => {
                let role = if speakers.is_some() { "simulator" } else { "view" };
                respond(stream, "200 OK", "text/html", &PAGE.replace("{role}", role))
            }
            // A page has two WebSockets: one for its picture, one for its sound.
            ("/screen" | "/sound", Some(_), _) if !connection.join_quota(WEB_SOCKETS) => {
                refuse(stream, Refusal::FULL)
            }
            ("/screen", Some(key), _) => {
                let is_owner = matches!(self.role, Role::View { .. });
                relay::screen(upgrade(stream, &key)?, &self.socket, is_owner)
            }
            ("/sound", Some(key), Some(speakers)) => relay::sound(upgrade(stream, &key)?, speakers),
            _ => refuse(stream, Refusal::NOT_FOUND),
        }
    }
}

fn upgrade(mut stream: TcpStream, key: &str) -> io::Result<TcpStream> {
    let accept = derive_accept_key(key.as_bytes());
    let head = format!(
        "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\
         Sec-WebSocket-Accept: {accept}\r\n\r\n"
    );
    stream.set_nodelay(true)?;
    stream.write_all(head.as_bytes())?;
    Ok(stream)
}

fn refuse(stream: TcpStream, Refusal { status, reason }: Refusal) -> anyhow::Result<()> {
    respond(stream, status, "text/plain", reason)
}

fn respond(mut stream: TcpStream, status: &str, kind: &str, body: &str) -> anyhow::Result<()> {
    let response = format!(
        "HTTP/1.1 {status}\r\nContent-Type: {kind}; charset=utf-8\r\nContent-Length: {}\r\n\
         {POLICY}Connection: close\r\n\r\n{body}",
        body.len()
    );
    Ok(stream.write_all(response.as_bytes())?)
}
