variable "count" {
  default = 3
}

job "shop" {
  update {
    canary = 1
  }

  group "web" {
    count = var.count

    spread {
      attribute = "${node.unique.name}"
    }

    task "server" {
      driver = "docker"

      # Change the image and submit again to deploy.
      config {
        image = "shop:1"
      }

      resources {
        cpu    = 250
        memory = 512
      }
    }
  }
}
