// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * A make-believe panel for the bench's kernel, with a backlight. It reports whatever layout it is
 * told to, sense or not. Like an SPI panel it shows only what has been flushed, and takes its time.
 *
 * Write to /sys/module/panel/parameters/plug:
 *   DRIVER WIDTH HEIGHT VIRTUAL_HEIGHT Y_OFFSET BITS STRIDE FLUSH_MS, and the offset and length of
 *   each of red, green, blue and alpha; or "none". Reading /dev/fbN gives what the glass shows.
 */

#include <linux/backlight.h>
#include <linux/delay.h>
#include <linux/fb.h>
#include <linux/module.h>
#include <linux/platform_device.h>
#include <linux/vmalloc.h>

struct panel {
	struct fb_deferred_io flushing;
	unsigned int flush_ms;
	bool is_blank;
	u8 *glass;
};

static struct platform_device *socket;
static struct fb_info *plugged;
static struct backlight_device *backlight;

/* While this is set, the flush under way does not end. */
static bool jammed;
module_param(jammed, bool, 0644);

static void flush(struct fb_info *info, struct list_head *pages)
{
	struct panel *panel = info->par;
	struct fb_deferred_io_pageref *page;

	msleep(panel->flush_ms);
	while (READ_ONCE(jammed))
		msleep(20);
	list_for_each_entry(page, pages, list)
		memcpy(panel->glass + page->offset, info->screen_buffer + page->offset, PAGE_SIZE);
}

static ssize_t read_glass(struct fb_info *info, char __user *to, size_t count, loff_t *at)
{
	struct panel *panel = info->par;

	if (panel->is_blank)
		return count - clear_user(to, count);
	return simple_read_from_buffer(to, count, at, panel->glass, info->fix.smem_len);
}

static int blank(int mode, struct fb_info *info)
{
	struct panel *panel = info->par;

	panel->is_blank = mode != FB_BLANK_UNBLANK;
	return 0;
}

static void destroy(struct fb_info *info)
{
	fb_deferred_io_cleanup(info);
	vfree(info->screen_buffer);
	framebuffer_release(info);
}

/* The text console is given no way to draw here. */
static void no_fill(struct fb_info *info, const struct fb_fillrect *rect) {}
static void no_copy(struct fb_info *info, const struct fb_copyarea *area) {}
static void no_image(struct fb_info *info, const struct fb_image *image) {}

static const struct fb_ops panel_ops = {
	.fb_read = read_glass,
	.fb_mmap = fb_deferred_io_mmap,
	.fb_blank = blank,
	.fb_destroy = destroy,
	.fb_fillrect = no_fill,
	.fb_copyarea = no_copy,
	.fb_imageblit = no_image,
};

static int shine(struct backlight_device *device)
{
	return 0;
}

static const struct backlight_ops backlight_ops = { .update_status = shine };

static void unplug(void)
{
	if (plugged) {
		backlight_device_unregister(backlight);
		unregister_framebuffer(plugged);
	}
	plugged = NULL;
}

static int plug(const char *words, const struct kernel_param *parameter)
{
	struct backlight_properties light = {
		.type = BACKLIGHT_RAW, .brightness = 90, .max_brightness = 255
	};
	struct fb_fix_screeninfo fix = { .visual = FB_VISUAL_TRUECOLOR };
	struct fb_var_screeninfo var = {};
	struct fb_info *info;
	struct panel *panel;
	unsigned int flush_ms;

	unplug();
	if (sscanf(words, "%15s %u %u %u %u %u %u %u %u %u %u %u %u %u %u %u", fix.id, &var.xres,
		   &var.yres, &var.yres_virtual, &var.yoffset, &var.bits_per_pixel, &fix.line_length,
		   &flush_ms, &var.red.offset, &var.red.length, &var.green.offset, &var.green.length,
		   &var.blue.offset, &var.blue.length, &var.transp.offset, &var.transp.length) != 16)
		return sysfs_streq(words, "none") ? 0 : -EINVAL;
	var.xres_virtual = var.xres;
	fix.smem_len = PAGE_ALIGN(max(fix.line_length * var.yres_virtual, 1u));

	socket = socket ?: platform_device_register_simple("panel", PLATFORM_DEVID_NONE, NULL, 0);
	info = framebuffer_alloc(sizeof(*panel), &socket->dev);
	if (!info)
		return -ENOMEM;
	info->screen_buffer = vzalloc(2 * fix.smem_len);
	if (!info->screen_buffer) {
		framebuffer_release(info);
		return -ENOMEM;
	}
	panel = info->par;
	panel->glass = info->screen_buffer + fix.smem_len;
	panel->flush_ms = flush_ms;
	/* So long that only an fsync brings a flush in good time. */
	panel->flushing.delay = 3600 * HZ;
	panel->flushing.deferred_io = flush;
	info->fix = fix;
	info->var = var;
	info->flags = FBINFO_VIRTFB;
	info->fbops = &panel_ops;
	info->fbdefio = &panel->flushing;
	if (fb_deferred_io_init(info) || register_framebuffer(info))
		return -EIO;
	backlight = backlight_device_register("panel", &socket->dev, NULL, &backlight_ops, &light);
	plugged = info;
	return 0;
}
module_param_call(plug, plug, NULL, NULL, 0200);

MODULE_LICENSE("Dual MIT/GPL");
