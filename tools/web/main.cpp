// The server of `warpcamp serve`. This file alone knows HTTP.
#include <fcntl.h>
#include <fmt/format.h>
#include <httplib.h>

#include <csignal>

#include "common/interrupts.hpp"
#include "engine/build/installation.hpp"
#include "web/guard.hpp"
#include "web/site.hpp"

namespace warpcamp::web {
namespace {

const std::map<std::string, json (*)(Site&, const json&)> calls = {
    {"course", show_course},     {"lab", open_lab},          {"hint", take_hint},
    {"solution", show_solution}, {"link", show_linked_file}, {"poll", poll},
    {"load", load_file},         {"save", save_file},        {"back-up", back_up_text},
    {"reset", reset_file},       {"check", check},           {"speed", show_speed},
    {"record", start_debugger},  {"debug", ask_debugger}};

const std::map<fs::path, const char*> media_types = {{".html", "text/html; charset=utf-8"},
                                                     {".css", "text/css; charset=utf-8"},
                                                     {".js", "text/javascript; charset=utf-8"},
                                                     {".svg", "image/svg+xml"},
                                                     {".png", "image/png"}};

// Nothing runs but our own scripts, and nothing is fetched from anywhere else.
const httplib::Headers precautions = {{"Content-Security-Policy",
                                       "default-src 'self'; object-src 'none'; base-uri 'none'; "
                                       "form-action 'none'; frame-ancestors 'none'"},
                                      {"Cross-Origin-Resource-Policy", "same-origin"},
                                      {"Referrer-Policy", "same-origin"},
                                      {"X-Content-Type-Options", "nosniff"},
                                      {"Cache-Control", "no-store"}};

void send_json(httplib::Response& response, int status, const json& answer) {
  response.status = status;
  response.set_content(answer.dump(-1, ' ', false, json::error_handler_t::replace),
                       "application/json");
}

void answer_call(Site& site, const httplib::Request& request, httplib::Response& response) try {
  const auto call = calls.find(request.matches[1]);
  if (call == calls.end()) return send_json(response, 404, {{"error", "There is no such call."}});
  const auto is_shallow = [](int depth, json::parse_event_t, json&) { return depth < 8; };
  send_json(response, 200, call->second(site, json::parse(request.body, is_shallow)));
} catch (const Cancelled&) {
  send_json(response, 409, {{"error", "A later request has taken its place."}});
} catch (const Refusal& refusal) {
  send_json(response, 422, {{"error", refusal.what()}});
} catch (const json::exception& error) {
  send_json(response, 400, {{"error", error.what()}});
} catch (const std::exception& error) {
  send_json(response, 500, {{"error", error.what()}});
}

// The files are listed, so no path from a request is ever followed.
void send_file(const std::vector<fs::path>& files, const std::string& name,
               httplib::Response& response) {
  const auto found = std::ranges::find(files, fs::path(name), &fs::path::filename);
  if (found == files.end() || !media_types.contains(found->extension())) {
    response.status = 404;
    return;
  }
  response.set_content(read_file(*found), media_types.at(found->extension()));
}

void add_routes(httplib::Server& server, Site& site, const Guard& guard) {
  using httplib::Request, httplib::Response;
  using Verdict = httplib::Server::HandlerResponse;
  server.set_default_headers(precautions);
  server.set_pre_routing_handler([&](const Request& request, Response& response) {
    const auto rejection = guard.inspect(request.method, request.path, [&](const char* name) {
      return request.get_header_value(name);
    });
    if (!rejection) return Verdict::Unhandled;
    response.status = rejection->status;
    response.set_content(rejection->reason + '\n', "text/plain");
    return Verdict::Handled;
  });
  const std::string& root = guard.root();
  server.Post(root + "api/([a-z-]+)", [&](const Request& request, Response& response) {
    answer_call(site, request, response);
  });
  server.Get(root.substr(0, root.size() - 1),
             [&](const Request&, Response& response) { response.set_redirect(root); });
  server.Get(root + "([^/]*)", [](const Request& request, Response& response) {
    const std::string name = request.matches[1];
    send_file(entries_of(course_folder() / "tools/web/page"), name.empty() ? "index.html" : name,
              response);
  });
  server.Get(root + "editor/([^/]+)", [](const Request& request, Response& response) {
    send_file(entries_of(program_folder() / "editor"), request.matches[1], response);
  });
  server.Get(root + "pictures/([a-z0-9_-]+)/([^/]+)",
             [&](const Request& request, Response& response) {
               std::vector<fs::path> pictures =
                   entries_of(site.workspace.pictures() / request.matches[1].str(), ".png");
               std::erase_if(pictures, [&](const fs::path& picture) {
                 return fs::is_symlink(picture) || !site.may_show(picture);
               });
               send_file(pictures, request.matches[2], response);
             });
}

int bind_port(httplib::Server& server, const Settings& settings) {
  constexpr int default_port = 8420;
  // A published port reaches a container by its own network, and not by its loopback.
  if (settings.is_in_container && !fs::exists("/.dockerenv") && !fs::exists("/run/.containerenv"))
    throw misuse(
        "--in-container is for containers/start, and this is no container of Docker's or "
        "Podman's.");
  const char* address = settings.is_in_container ? "0.0.0.0" : "127.0.0.1";
  // httplib's own choice would let a second server share the port.
  server.set_socket_options([](int socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    fcntl(socket, F_SETFD, FD_CLOEXEC);
  });
  const int wanted = settings.port == usual_port ? default_port : settings.port;
  if (wanted != 0 && server.bind_to_port(address, wanted)) return wanted;
  const int port = settings.port > 0 ? -1 : server.bind_to_any_port(address);
  if (port < 0)
    throw misuse("Port {} is taken, or is not yours to use. Choose another with --port.", wanted);
  return port;
}

void serve(const Settings& settings) {
  Site site(settings);
  const Guard guard;
  httplib::Server server;
  server.new_task_queue = [] { return new httplib::ThreadPool(32); };
  server.set_payload_max_length(most_request_megabytes << 20);
  // The body of a refused request is not read, and must not pass for the next request.
  server.set_keep_alive_max_count(1);
  server.set_tcp_nodelay(true);
  add_routes(server, site, guard);
  fmt::print("http://127.0.0.1:{}{}\n", bind_port(server, settings), guard.root());
  std::fflush(stdout);
  fmt::print(stderr,
             "Open that in a browser. Whoever has it can run code as you, so keep it to "
             "yourself.\nCtrl-C ends the server.\n");
  server.listen_after_bind();
}

}  // namespace
}  // namespace warpcamp::web

int main(int argc, char** argv) try {
  if (argc != 2) throw warpcamp::misuse("This program is started by `warpcamp serve`.");
  std::signal(SIGPIPE, SIG_IGN);  // A tab may close at any time.
  warpcamp::handle_interrupts();
  warpcamp::web::serve(nlohmann::json::parse(argv[1]));
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  const auto* refusal = dynamic_cast<const warpcamp::Refusal*>(&error);
  return static_cast<int>(refusal != nullptr ? refusal->status : warpcamp::Status::unchecked);
}
