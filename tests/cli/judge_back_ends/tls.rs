//! A server whose certificate only a company's own authority vouches for.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::Arc;

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ServerConfig, ServerConnection, StreamOwned};
use serde_json::json;

use crate::support::{Sandbox, finish};

const MAKE_CERTIFICATES: &str = "set -e
    openssl req -x509 -newkey rsa:2048 -nodes -keyout ca.key -out ca.pem -subj /CN=ca -addext basicConstraints=CA:TRUE \
        -config request.cnf
    openssl req -new -newkey rsa:2048 -nodes -keyout server.key -out server.csr -subj /CN=server -config request.cnf
    openssl x509 -req -sha256 -in server.csr -CA ca.pem -CAkey ca.key -set_serial 1 -extfile server.cnf -out server.pem";

/// Answers every request with status 204, and gives its address.
fn serve(sandbox: &Sandbox) -> String {
    sandbox.write("request.cnf", "[req]\ndistinguished_name = name\n[name]\n");
    sandbox.write("server.cnf", "subjectAltName = IP:127.0.0.1\nextendedKeyUsage = serverAuth\n");
    let made = finish(sandbox.program("sh").args(["-c", MAKE_CERTIFICATES]), "");
    assert_eq!(made.code, Some(0), "{made:?}");
    let certificate = CertificateDer::from_pem_file(sandbox.project.join("server.pem")).unwrap();
    let key = PrivateKeyDer::from_pem_file(sandbox.project.join("server.key")).unwrap();
    #[expect(deprecated, reason = "the product uses this provider")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let versions = ServerConfig::builder_with_provider(provider).with_safe_default_protocol_versions();
    let config = Arc::new(versions.unwrap().with_no_client_auth().with_single_cert(vec![certificate], key).unwrap());
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://{}/", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for socket in listener.incoming().flatten() {
            let mut stream = StreamOwned::new(ServerConnection::new(Arc::clone(&config)).unwrap(), socket);
            if BufReader::new(&mut stream).lines().map_while(Result::ok).any(|line| line.is_empty()) {
                let _ = stream.write_all(b"HTTP/1.1 204 No Content\r\n\r\n");
            }
        }
    });
    url
}

#[test]
fn the_authorities_that_the_client_trusts_are_trusted() {
    let sandbox = Sandbox::new();
    let policy = format!(
        "lookup = {{ name = 'up', http = '{}' }}
         hook = {{ name = 'h', on = 'PreToolUse', skip_if.field.'/lookup/up/status' = 204, block = 'Down.' }}",
        serve(&sandbox)
    );
    sandbox.write("policies/p.toml", policy);
    let event = json!({"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": "ls"}});
    let reply = |roots: &str| {
        finish(sandbox.command(&["run"]).env("NODE_EXTRA_CA_CERTS", sandbox.project.join(roots)), event.to_string())
            .stdout
    };
    assert!(reply("missing.pem").contains("Down."));
    assert_eq!(reply("ca.pem"), "");
}
