//! Bytes on a socket. How they are cut must make no difference.
#![no_main]

use pelscope::Playground;
use pelscope::socket::{Options, SocketServer};

fn serve(bytes: &[u8], piece: usize) -> (Playground, Vec<u8>) {
    let mut playground = Playground::default();
    let mut server = SocketServer::new(&playground, Options::default());
    let (id, mut replies) = (server.open(), Vec::new());
    for piece in bytes.chunks(piece) {
        server.receive(&mut playground, id, piece, 0);
        replies.extend(server.take_outputs().into_iter().flat_map(|output| output.bytes));
    }
    server.close(&mut playground, id);
    (playground, replies)
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [piece, bytes @ ..] = input else { return };
    let (mut playground, replies) = serve(bytes, usize::MAX);
    // With more than this, the server waits until the client has read.
    if replies.len() < 1 << 20 {
        assert_eq!(serve(bytes, 1 + usize::from(*piece % 16)).1, replies);
    }
    pelscope_fuzz::check_history(&mut playground);
});
