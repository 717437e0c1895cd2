//! Reads an HTTP request, and turns away any that another site could have caused.

use std::io::Read;

/// The longest request, in bytes. It is generous because every port of localhost shares cookies.
const LONGEST_REQUEST: usize = 32 << 10;

#[derive(Debug, PartialEq)]
pub struct Refusal {
    pub status: &'static str,
    pub reason: &'static str,
}

impl Refusal {
    pub const NO_TOKEN: Self =
        Self::new("403 Forbidden", "Open the whole address that `cabinet view` printed.\n");
    pub const NOT_FOUND: Self = Self::new("404 Not Found", "The cabinet is at /.\n");
    pub const FULL: Self = Self::new("503 Service Unavailable", "Too many pages are open.\n");
    const MALFORMED: Self = Self::new("400 Bad Request", "This is not an HTTP request.\n");
    const NOT_GET: Self = Self::new("405 Method Not Allowed", "Only GET is served.\n");
    const TOO_LONG: Self =
        Self::new("431 Request Header Fields Too Large", "A request may have 32 KiB.\n");
    const FOREIGN_HOST: Self =
        Self::new("403 Forbidden", "Open the cabinet as 127.0.0.1 or localhost.\n");
    const FOREIGN_ORIGIN: Self = Self::new("403 Forbidden", "Only the cabinet's own page may.\n");

    const fn new(status: &'static str, reason: &'static str) -> Self {
        Self { status, reason }
    }
}

#[derive(Debug)]
pub struct HttpRequest {
    pub path: String,
    query: String,
    pub websocket_key: Option<String>,
}

impl HttpRequest {
    pub fn read(from: &mut impl Read) -> Result<Self, Refusal> {
        let (mut bytes, mut length) = (vec![0; LONGEST_REQUEST], 0);
        while length < bytes.len() {
            let Ok(more @ 1..) = from.read(&mut bytes[length..]) else {
                return Err(Refusal::MALFORMED);
            };
            length += more;
            let mut headers = [httparse::EMPTY_HEADER; 64];
            let mut request = httparse::Request::new(&mut headers);
            if request.parse(&bytes[..length]).map_err(|_| Refusal::MALFORMED)?.is_complete() {
                return Self::check(&request);
            }
        }
        Err(Refusal::TOO_LONG)
    }

    fn check(request: &httparse::Request) -> Result<Self, Refusal> {
        let header = |name: &str| {
            let header =
                request.headers.iter().find(|header| header.name.eq_ignore_ascii_case(name));
            header.map(|header| String::from_utf8_lossy(header.value).into_owned())
        };
        // A site can point its own name at 127.0.0.1, but cannot change the name that is sent.
        let host = header("Host").filter(|host| is_loopback(host)).ok_or(Refusal::FOREIGN_HOST)?;
        // Any page may open a WebSocket to any address, but the browser says which page it was.
        let websocket_key = header("Sec-WebSocket-Key");
        let is_ours = |origin: String| origin == format!("http://{host}");
        if !header("Origin").map_or(websocket_key.is_none(), is_ours) {
            return Err(Refusal::FOREIGN_ORIGIN);
        }
        if request.method != Some("GET") {
            return Err(Refusal::NOT_GET);
        }
        let target = request.path.unwrap_or_default();
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        Ok(Self { path: path.into(), query: query.into(), websocket_key })
    }

    /// Compares in constant time, so that timing does not reveal the token.
    pub fn has_token(&self, token: &str) -> bool {
        let given = self.query.split('&').find_map(|pair| pair.strip_prefix("token="));
        given.is_some_and(|given| {
            let difference = given.bytes().zip(token.bytes()).fold(0, |sum, (a, b)| sum | (a ^ b));
            given.len() == token.len() && difference == 0
        })
    }
}

/// Any port will do, since `ssh -L` may put the page on another.
fn is_loopback(host: &str) -> bool {
    let with_port = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
    matches!(with_port.map_or(host, |(name, _)| name), "127.0.0.1" | "localhost" | "[::1]")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn request(target: &str, headers: &[&str]) -> Result<HttpRequest, Refusal> {
        let headers: String = headers.iter().map(|header| format!("{header}\r\n")).collect();
        HttpRequest::read(&mut format!("GET {target} HTTP/1.1\r\n{headers}\r\n").as_bytes())
    }

    #[test]
    fn only_loopback_names_are_hosts() {
        for host in ["127.0.0.1:8480", "localhost:9000", "localhost", "[::1]:80"] {
            assert!(request("/", &[&format!("Host: {host}")]).is_ok(), "{host}");
        }
        for host in ["a.example", "localhost.a.example:80", "127.0.0.1:80@a.example", ""] {
            assert_eq!(
                request("/", &[&format!("Host: {host}")]).err(),
                Some(Refusal::FOREIGN_HOST)
            );
        }
        assert_eq!(request("/", &[]).err(), Some(Refusal::FOREIGN_HOST));
    }

    #[test]
    fn a_websocket_must_come_from_the_page_itself() {
        let from =
            |origin| request("/screen", &["Host: localhost:80", "Sec-WebSocket-Key: k", origin]);
        assert!(from("Origin: http://localhost:80").is_ok());
        for origin in
            ["Origin: http://a.example", "Origin: http://localhost:81", "Origin: null", "A: b"]
        {
            assert_eq!(from(origin).err(), Some(Refusal::FOREIGN_ORIGIN), "{origin}");
        }
    }

    #[test]
    fn only_the_whole_token_will_do() {
        let has_token = |target| request(target, &["Host: localhost"]).unwrap().has_token("abc");
        assert!(has_token("/?x=1&token=abc"));
        assert!(
            !["/", "/?token=", "/?token=ab", "/?token=abd", "/?token=abcd"]
                .into_iter()
                .any(has_token)
        );
    }

    #[test]
    fn an_endless_request_is_refused_at_the_limit() {
        let mut endless = b"GET /".chain(std::io::repeat(b'a'));
        assert_eq!(HttpRequest::read(&mut endless).err(), Some(Refusal::TOO_LONG));
    }
}
