//! The poll and the socket.

use futures_util::{SinkExt, StreamExt};
use tokio::net::TcpStream;
use tokio_tungstenite::tungstenite::{Error, Message};
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async};

use super::*;

struct Socket(WebSocketStream<MaybeTlsStream<TcpStream>>);

async fn ticket(user: &Client) -> String {
    text(&user.post("sys/annountCement/socketTicket", json!({})).await.ok()["ticket"])
}

impl Socket {
    /// The error is the HTTP status of the refusal.
    async fn with(node: &Server, user_id: &str, ticket: &str) -> Result<Self, u16> {
        let address = format!("{}/jeecg-boot/websocket/{user_id}?ticket={ticket}", node.url.replace("http", "ws"));
        match connect_async(address).await {
            Ok((socket, _)) => Ok(Self(socket)),
            Err(Error::Http(response)) => Err(response.status().as_u16()),
            Err(error) => panic!("{error}"),
        }
    }

    async fn open(node: &Server, (id, user): &(String, Client)) -> Self {
        Self::with(node, id, &ticket(user).await).await.unwrap()
    }

    /// Null once it has closed.
    async fn next(&mut self) -> Value {
        loop {
            let frame = tokio::time::timeout(std::time::Duration::from_secs(120), self.0.next());
            match frame.await.expect("gave up waiting for a frame") {
                Some(Ok(Message::Text(frame))) => return serde_json::from_str(&frame).unwrap(),
                Some(Ok(Message::Ping(_))) => {}
                _ => return Value::Null,
            }
        }
    }
}

#[tokio::test]
async fn a_notice_published_on_one_node_reaches_its_users_on_all_nodes_in_that_tenant_only() {
    let one = Server::start(&[]);
    let two = one.second_node();
    let (ours, theirs) = (Tenant::on(&one, json!({})).await, Tenant::on(&one, json!({})).await);
    let (ann, bob) = (ours.user("ann", "", json!({})).await, ours.user("bob", "", json!({})).await);
    let namesake = theirs.user("ann", "", json!({})).await;
    assert_eq!(ann.0, namesake.0);
    let mut anns = [Socket::open(&one, &ann).await, Socket::open(&two, &ann).await];
    let (mut bobs, mut namesakes) = (Socket::open(&two, &bob).await, Socket::open(&two, &namesake).await);
    let ann_at_two = ann.1.at(&two.url);
    assert_eq!(bell(&ann_at_two).await["anntMsgTotal"], 0);

    let private = publish(&ours.admin, json!({ "titile": "给安", "msgType": "USER", "userIds": ann.0 })).await;
    assert_eq!(bell(&ann_at_two).await["anntMsgTotal"], 1);
    mark_read(&ann.1, &private).await.ok();
    assert_eq!(bell(&ann_at_two).await["anntMsgTotal"], 0);
    let public = publish(&ours.admin, json!({ "titile": "给大家" })).await;
    publish(&theirs.admin, json!({ "titile": "别家的" })).await;

    // Frames come in order, so a socket's first shows that nothing earlier reached it.
    for socket in &mut anns {
        assert_eq!(socket.next().await, json!({ "cmd": "user", "msgId": private, "msgTxt": "给安" }));
        assert_eq!(socket.next().await, json!({ "cmd": "topic", "msgId": public, "msgTxt": "给大家" }));
    }
    assert_eq!(bobs.next().await["msgTxt"], "给大家");
    assert_eq!(namesakes.next().await["msgTxt"], "别家的");
    assert_eq!(pluck(&bell(&namesake.1.at(&two.url)).await["anntMsgList"], "titile"), ["别家的"]);

    ours.admin.get(&format!("{NOTICES}/syncNotic?anntId={public}")).await.ok();
    assert_eq!(bobs.next().await["msgTxt"], "给大家");
    ours.admin.get(&format!("{NOTICES}/doReovkeData?id={public}")).await.ok();
    assert_eq!(bobs.next().await, json!({ "cmd": "topic", "msgId": public, "msgTxt": null }));
    assert_eq!(bell(&ann_at_two).await["anntMsgTotal"], 0);
}

#[tokio::test]
async fn a_socket_needs_its_own_user_s_ticket_and_ends_with_the_session() {
    let (server, tenant) = (Server::shared(), Tenant::new().await);
    let (ann, bob) = (tenant.user("ann", "", json!({})).await, tenant.user("bob", "", json!({})).await);
    let anns = ticket(&ann.1).await;
    for (user, ticket) in [(&ann.0, ""), (&ann.0, "1.2.3.4.00"), (&bob.0, anns.as_str())] {
        assert_eq!(Socket::with(server, user, ticket).await.err(), Some(401));
    }
    let mut socket = Socket::with(server, &ann.0, &anns).await.unwrap();
    socket.0.send(Message::text("HeartBeat")).await.unwrap();
    assert_eq!(socket.next().await, json!({ "cmd": "heartcheck" }));

    ann.1.post("sys/logout", json!({})).await.ok();
    assert_eq!(Socket::with(server, &ann.0, &anns).await.err(), Some(401));
    publish(&tenant.admin, json!({ "titile": "退出之后" })).await;
    assert_eq!(socket.next().await, Value::Null);
}

#[tokio::test]
async fn the_poll_is_answered_without_the_tenant_s_database_and_leaves_no_connection_to_it() {
    let mut server = Server::start(&[]);
    let tenant = Tenant::on(&server, json!({})).await;
    publish(&tenant.admin, json!({ "titile": "早" })).await;
    let (database, mut control) = (tenant.database_name(&server).await, server.control_database().await);
    // The job runner's visit would open a connection of its own.
    let idle = server.second_node();
    server.stop(nix::sys::signal::Signal::SIGTERM);
    run_sql(&mut control, "UPDATE registry.wakeup SET wake_at = now() + interval '1 hour'").await;
    let hang_up = format!("SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE datname = '{database}'");
    run_sql(&mut control, &hang_up).await;

    let poller = tenant.admin.at(&idle.url);
    assert_eq!(bell(&poller).await["anntMsgTotal"], 1);
    // A pool keeps an idle connection for longer than this waits.
    for waited in 0.. {
        let open = sqlx::query("SELECT FROM pg_stat_activity WHERE datname = $1 AND backend_type = 'client backend'");
        if open.bind(&database).fetch_all(&mut control).await.unwrap().is_empty() {
            break;
        }
        assert!(waited < 600, "the poll left a connection open");
        tokio::time::sleep(std::time::Duration::from_millis(50)).await;
    }
    run_sql(&mut control, &format!(r#"ALTER DATABASE "{database}" ALLOW_CONNECTIONS false"#)).await;
    assert_eq!(bell(&poller).await["anntMsgTotal"], 1);
    assert_eq!(poller.get("sys/sysAnnouncementSend/getMyAnnouncementSend").await.status, 503);
}
